#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "spectral/core/errors.hpp"

namespace spectral::detail {

/// An exception as plain bytes, so that other ranks can throw it too. Making one cannot fail.
class Failure {
 public:
  /// Call this while handling an exception.
  static Failure current() {
    try {
      throw;
    } catch (const Cancelled& error) {
      return {Type::cancelled, error.what()};
    } catch (const ConvergenceError& error) {
      return {Type::convergence, error.what()};
    } catch (const MemoryLimitError& error) {
      return {Type::memory_limit, error.what()};
    } catch (const std::invalid_argument& error) {
      return {Type::invalid_argument, error.what()};
    } catch (const std::exception& error) {
      return {Type::other, error.what()};
    } catch (...) {
      return {Type::other, "an exception of unknown type was thrown"};
    }
  }

  Failure() = default;

  explicit operator bool() const { return type_ != Type::none; }

  [[noreturn]] void raise(int rank) const {
    const std::string message = text(prefix, "on rank ", rank, ": ", message_.data());
    switch (type_) {
      case Type::cancelled:
        throw cancelled(message);
      case Type::convergence:
        throw ConvergenceError(message);
      case Type::memory_limit:
        throw MemoryLimitError(message);
      case Type::invalid_argument:
        throw std::invalid_argument(message);
      default:
        throw std::runtime_error(message);
    }
  }

 private:
  enum class Type : std::uint8_t {
    none,
    cancelled,
    convergence,
    memory_limit,
    invalid_argument,
    other
  };
  static constexpr std::string_view prefix = "spectral: ";

  Failure(Type type, std::string_view message) : type_(type) {
    if (message.starts_with(prefix)) message.remove_prefix(prefix.size());
    message.copy(message_.data(), message_.size() - 1);
  }

  static Cancelled cancelled(const std::string& message) {
    Cancelled error;
    static_cast<std::runtime_error&>(error) = std::runtime_error(message);
    return error;
  }

  Type type_ = Type::none;
  std::array<char, 1023> message_{};
};

}  // namespace spectral::detail
