#pragma once

// Counts the memory that a call holds, and refuses what would take it past the limit.

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include "spectral/core/errors.hpp"

namespace spectral::detail {

/// The bytes that one call holds. It lives as long as any of them, which a model may keep.
class Ledger : public std::enable_shared_from_this<Ledger> {
 public:
  /// A call that another one makes counts against both.
  explicit Ledger(std::uint64_t limit)
      : limit_(static_cast<double>(limit)),
        outer_(current() != nullptr ? current()->shared_from_this() : nullptr),
        held_(static_cast<std::int64_t>(std::min(limit / margin_divisor, widest_margin))) {}

  /// The ledger of the call that this thread works for, if any.
  static Ledger*& current() {
    thread_local Ledger* ledger = nullptr;
    return ledger;
  }

  /// Makes a ledger the thread's current one for a scope.
  class Use {
   public:
    explicit Use(Ledger* ledger) : before_(std::exchange(current(), ledger)) {}
    Use(const Use&) = delete;
    Use& operator=(const Use&) = delete;
    ~Use() { current() = before_; }

   private:
    Ledger* before_;
  };

  /// The bytes that may still be taken.
  [[nodiscard]] double room() const {
    const double own = limit_ - static_cast<double>(held_);
    return outer_ ? std::min(own, outer_->room()) : own;
  }

  /// Throws `MemoryLimitError` unless there is room for `bytes` more.
  void require(double bytes, std::string_view what, std::string_view advice) const {
    const auto held = static_cast<double>(held_);
    if (held + bytes > limit_) refuse(bytes, held, what, advice);
    if (outer_) outer_->require(bytes, what, advice);
  }

  void take(std::int64_t bytes) {
    std::int64_t held = held_;
    do {
      if (static_cast<double>(held) + static_cast<double>(bytes) > limit_) {
        refuse(static_cast<double>(bytes), static_cast<double>(held), "the next step",
               "use fewer points, neighbours or clusters");
      }
    } while (!held_.compare_exchange_weak(held, held + bytes));
    try {
      if (outer_) outer_->take(bytes);
    } catch (...) {
      held_ -= bytes;
      throw;
    }
  }

  void give_back(std::int64_t bytes) {
    held_ -= bytes;
    if (outer_) outer_->give_back(bytes);
  }

 private:
  // A margin is held from the start, for what is too small or too brief to be counted.
  static constexpr std::uint64_t margin_divisor = 16;
  static constexpr std::uint64_t widest_margin = std::uint64_t{4} << 20U;

  static std::string in_units(double bytes) {
    const bool large = bytes >= 0x1p30;
    return text(std::ceil(bytes / (large ? 0x1p30 : 0x1p20) * 100) / 100, large ? " GiB" : " MiB");
  }

  [[noreturn]] void refuse(double bytes, double held, std::string_view what,
                           std::string_view advice) const {
    fail<MemoryLimitError>(what, " needs ", in_units(bytes), " of memory",
                           bytes > limit_ ? "" : " beside the " + in_units(held) + " in use",
                           ", over the limit of ", in_units(limit_), "; ", advice,
                           ", or raise Options::memory_limit");
  }

  double limit_;
  std::shared_ptr<Ledger> outer_;
  std::atomic<std::int64_t> held_;
};

/// Holds bytes against the current call's limit for as long as it lives. `Array` and `Block` have
/// their own; put one before any other large object. Throws `MemoryLimitError`.
class Reservation {
 public:
  /// Less is not counted, so that threads do not contend for the ledger over trifles.
  static constexpr std::size_t least = 1024;

  Reservation() = default;
  explicit Reservation(double bytes) : bytes_(static_cast<std::int64_t>(std::min(bytes, 0x1p62))) {
    if (bytes < least || Ledger::current() == nullptr) return;
    Ledger::current()->take(bytes_);
    ledger_ = Ledger::current()->shared_from_this();
  }
  Reservation(const Reservation& other) : Reservation(static_cast<double>(other.bytes_)) {}
  Reservation(Reservation&& other) noexcept
      : bytes_(std::exchange(other.bytes_, 0)), ledger_(std::move(other.ledger_)) {}
  Reservation& operator=(Reservation other) noexcept {
    std::swap(bytes_, other.bytes_);
    ledger_.swap(other.ledger_);
    return *this;
  }
  ~Reservation() {
    if (ledger_) ledger_->give_back(bytes_);
  }

 private:
  std::int64_t bytes_ = 0;
  std::shared_ptr<Ledger> ledger_;
};

}  // namespace spectral::detail
