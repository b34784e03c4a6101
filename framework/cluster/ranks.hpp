#pragma once

#include <memory>
#include <optional>
#include <string>

namespace ebmlab::host {

/// The processes of one launch, and short messages between them. One thread at a time may use it.
class Ranks {
public:
    struct Message {
        std::size_t sender;
        std::string text;
    };

    Ranks() = default;
    Ranks(const Ranks&) = delete;
    Ranks& operator=(const Ranks&) = delete;
    virtual ~Ranks() = default;

    [[nodiscard]] virtual std::size_t own() const = 0;
    [[nodiscard]] virtual std::size_t count() const = 0;
    [[nodiscard]] virtual std::size_t count_on_this_node() const = 0;
    virtual void send(std::size_t receiver, const std::string& text) = 0;
    /// Does not wait.
    virtual std::optional<Message> poll() = 0;
};

/// Null unless mpirun or srun started several processes. Only then is the MPI library loaded.
/// Throws InputError when they cannot reach each other.
std::unique_ptr<Ranks> join_ranks();

} // namespace ebmlab::host
