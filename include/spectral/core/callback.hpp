#pragma once

namespace spectral::detail {

/// A borrowed callable. Unlike `std::function` it never allocates and costs little to compile.
template <class Signature>
class Callback;

template <class Result, class... Args>
class Callback<Result(Args...)> {
 public:
  template <class F>
  Callback(const F& f)
      : target_(&f), call_([](const void* target, Args... args) -> Result {
          return (*static_cast<const F*>(target))(args...);
        }) {}

  Result operator()(Args... args) const { return call_(target_, args...); }

 private:
  const void* target_;
  Result (*call_)(const void*, Args...);
};

}  // namespace spectral::detail
