#pragma once

#include <cfenv>

namespace halation {

/// Emulators change the rounding mode and flush denormals to match their console. While this lives,
/// the thread computes as IEEE 754 does by default, so that cached numbers do not depend on the
/// host.
class DefaultRounding {
 public:
  DefaultRounding() {
    std::fegetenv(&hosts_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultRounding(const DefaultRounding&) = delete;
  DefaultRounding& operator=(const DefaultRounding&) = delete;
  ~DefaultRounding() { std::fesetenv(&hosts_); }

 private:
  std::fenv_t hosts_{};
};

}  // namespace halation
