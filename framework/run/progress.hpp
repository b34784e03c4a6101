#pragma once

#include <atomic>
#include <chrono>
#include <mutex>

namespace ebmlab::host {

/// A bar on standard error, drawn only on a terminal, and wiped at the end. Thread-safe.
class ProgressBar {
public:
    /// `total` is in trainings.
    explicit ProgressBar(double total);
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar();

    void advance(double amount);

private:
    using Clock = std::chrono::steady_clock;

    double total_;
    bool is_terminal_;
    std::atomic<double> done_{0.0};
    std::mutex mutex_;
    Clock::time_point started_ = Clock::now();
    Clock::time_point drawn_ = started_;
};

/// A part of the bar, which is full when this object ends, however its work went.
class ProgressShare {
public:
    ProgressShare(ProgressBar& bar, double size) : bar_(bar), left_(size) {}
    ProgressShare(const ProgressShare&) = delete;
    ProgressShare& operator=(const ProgressShare&) = delete;
    ~ProgressShare() { advance(left_); }

    /// Thread-safe.
    void advance(double amount);

private:
    ProgressBar& bar_;
    std::atomic<double> left_;
};

} // namespace ebmlab::host
