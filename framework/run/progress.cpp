#include "run/progress.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <unistd.h>

namespace ebmlab::host {
namespace {

std::string clock_time(double seconds) {
    const auto whole = static_cast<long>(seconds);
    return fmt::format("{}:{:02}", whole / 60, whole % 60);
}

} // namespace

ProgressBar::ProgressBar(double total) : total_(total), is_terminal_(isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() {
    if (drawn_ != started_) {
        std::fputs("\r\033[K", stderr);
    }
}

void ProgressBar::advance(double amount) {
    done_ += amount;
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!is_terminal_ || !lock || Clock::now() - drawn_ < std::chrono::milliseconds(100)) {
        return;
    }
    drawn_ = Clock::now();
    constexpr double width = 30;
    const double fraction = std::clamp(done_ / total_, 0.0, 1.0);
    const double spent = std::chrono::duration<double>(drawn_ - started_).count();
    const std::string left =
        fraction > 0.02 ? fmt::format(", about {} left", clock_time((spent / fraction) - spent))
                        : "";
    const std::string line =
        fmt::format("\r[{:<30}] {:3.0f}%  {}{}\033[K",
                    std::string(static_cast<std::size_t>(fraction * width), '#'), 100 * fraction,
                    clock_time(spent), left);
    std::fputs(line.c_str(), stderr);
}

void ProgressShare::advance(double amount) {
    bar_.advance(std::clamp(left_.fetch_sub(amount), 0.0, std::max(amount, 0.0)));
}

} // namespace ebmlab::host
