// A library of its own, so that nothing else depends on MPI. Errors in MPI end all ranks.
#include "cluster/ranks.hpp"

#define OMPI_SKIP_MPICXX
#include <mpi.h>

namespace ebmlab::host {
namespace {

std::size_t ask(int (*query)(MPI_Comm, int*), MPI_Comm group) {
    int answer = 0;
    query(group, &answer);
    return static_cast<std::size_t>(answer);
}

class MpiRanks final : public Ranks {
public:
    MpiRanks() {
        int granted = 0;
        MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &granted);
        own_ = ask(MPI_Comm_rank, MPI_COMM_WORLD);
        count_ = ask(MPI_Comm_size, MPI_COMM_WORLD);
        MPI_Comm node{};
        MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
        on_this_node_ = ask(MPI_Comm_size, node);
        MPI_Comm_free(&node);
    }
    ~MpiRanks() override { MPI_Finalize(); }

    [[nodiscard]] std::size_t own() const override { return own_; }
    [[nodiscard]] std::size_t count() const override { return count_; }
    [[nodiscard]] std::size_t count_on_this_node() const override { return on_this_node_; }

    void send(std::size_t receiver, const std::string& text) override {
        MPI_Send(text.data(), static_cast<int>(text.size()), MPI_CHAR, static_cast<int>(receiver),
                 0, MPI_COMM_WORLD);
    }

    std::optional<Message> poll() override {
        int has_come = 0;
        MPI_Status status{};
        MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &has_come, &status);
        if (has_come == 0) {
            return std::nullopt;
        }
        int length = 0;
        MPI_Get_count(&status, MPI_CHAR, &length);
        Message message{.sender = static_cast<std::size_t>(status.MPI_SOURCE),
                        .text = std::string(static_cast<std::size_t>(length), ' ')};
        MPI_Recv(message.text.data(), length, MPI_CHAR, status.MPI_SOURCE, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
        return message;
    }

private:
    std::size_t own_;
    std::size_t count_;
    std::size_t on_this_node_;
};

} // namespace
} // namespace ebmlab::host

extern "C" ebmlab::host::Ranks* ebmlab_start_ranks() {
    return new ebmlab::host::MpiRanks;
}
