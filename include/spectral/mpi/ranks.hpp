#pragma once

// The only header that calls MPI.

#include <mpi.h>

#include <chrono>
#include <string>
#include <thread>

#include "spectral/core/array.hpp"
#include "spectral/mpi/failure.hpp"

namespace spectral::detail {

/// A private copy of a communicator. Every member but `rank` and `size` is collective. Whatever may
/// throw on only some ranks must run in `together`, or the others would wait for ever.
class Ranks {
 public:
  /// Counts are `int`, so no message is longer than `piece` bytes.
  explicit Ranks(MPI_Comm given, Index piece = Index{1} << 30U) : piece_(piece) {
    int started = 0;
    int ended = 0;
    check(MPI_Initialized(&started));
    check(MPI_Finalized(&ended));
    if (started == 0 || ended != 0) fail("call this between MPI_Init and MPI_Finalize");
    if (given == MPI_COMM_NULL) fail("the communicator is MPI_COMM_NULL");
    int inter = 0;
    check(MPI_Comm_test_inter(given, &inter));
    if (inter != 0) fail("the communicator joins two groups; pass an intracommunicator");
    check(MPI_Comm_rank(given, &rank_));
    check(MPI_Comm_size(given, &size_));
    check(MPI_Comm_dup(given, &comm_));
  }
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  ~Ranks() { MPI_Comm_free(&comm_); }

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }

  /// Runs `work` on every rank. If it throws on any, all throw what the lowest of those did.
  template <class Work>
  void together(const Work& work) const {
    Failure failure;
    try {
      work();
    } catch (...) {
      failure = Failure::current();
    }
    const int first = least(failure ? rank_ : size_);
    if (first == size_) return;
    check(MPI_Bcast(&failure, sizeof(failure), MPI_BYTE, first, comm_));
    failure.raise(first);
  }

  /// Each rank's numbers, on every rank.
  template <std::size_t Count>
  [[nodiscard]] auto gather(const std::array<std::int64_t, Count>& mine) const {
    Array<std::array<std::int64_t, Count>> all;
    together([&] { all.resize(size_); });
    check(MPI_Allgather(mine.data(), Count, MPI_INT64_T, all.data(), Count, MPI_INT64_T, comm_));
    return all;
  }

  /// Sends `bytes` to rank `to`, or replaces them with those of rank `from`; -1 is nobody.
  void pass(std::string& bytes, int to, int from) const {
    const auto move = [&](void* data, int count) {
      if (to >= 0) check(MPI_Send(data, count, MPI_BYTE, to, 0, comm_));
      if (from >= 0) check(MPI_Recv(data, count, MPI_BYTE, from, 0, comm_, MPI_STATUS_IGNORE));
    };
    transfer(bytes, move);
  }

  /// Gives every rank the `bytes` of rank 0.
  void broadcast(std::string& bytes) const {
    transfer(bytes,
             [&](void* data, int count) { check(MPI_Bcast(data, count, MPI_BYTE, 0, comm_)); });
  }

 private:
  // Errors come back only if the caller's communicator asks for that.
  static void check(int code) {
    if (code == MPI_SUCCESS) return;
    std::array<char, MPI_MAX_ERROR_STRING> message{};
    int length = 0;
    MPI_Error_string(code, message.data(), &length);
    fail<std::runtime_error>("MPI failed: ", message.data());
  }

  template <class Move>
  void transfer(std::string& bytes, const Move& move) const {
    std::uint64_t length = bytes.size();
    move(&length, sizeof(length));
    together([&] { bytes.resize(static_cast<std::size_t>(length)); });
    for (Index at = 0; at < std::ssize(bytes); at += piece_) {
      move(bytes.data() + at, static_cast<int>(std::min<Index>(piece_, std::ssize(bytes) - at)));
    }
  }

  // A blocking call would spin, and take the core from a rank that is still at work.
  [[nodiscard]] int least(int value) const {
    MPI_Request request = MPI_REQUEST_NULL;
    check(MPI_Iallreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_MIN, comm_, &request));
    for (int done = 0, pause = 0; done == 0; pause = std::min(pause + 1, 500)) {
      std::this_thread::sleep_for(std::chrono::microseconds(pause));
      check(MPI_Test(&request, &done, MPI_STATUS_IGNORE));
    }
    return value;
  }

  Index piece_;
  int rank_ = 0;
  int size_ = 1;
  MPI_Comm comm_ = MPI_COMM_NULL;
};

}  // namespace spectral::detail
