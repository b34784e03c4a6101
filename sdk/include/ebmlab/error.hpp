#pragma once

#include <stdexcept>

// Any other exception fails the run that threw it, and only that run.
namespace ebmlab {

/// The user's file, pipeline or command is wrong. The message names the place and the remedy.
/// In the first trial it ends the program with status 2 and no results; later it fails its own
/// work.
class InputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The data rule this estimator, metric or analysis out. The others go on.
class Skipped : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Thrown by Context::check_cancelled(). Not a std::exception, so that error handlers let it pass.
struct Cancelled {};

} // namespace ebmlab
