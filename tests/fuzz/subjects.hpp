// What the fuzzer feeds: each parser of ours, behind a function that takes any bytes.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace halation::test {

struct Subject {
  std::string_view name;
  /// Returns whether the input was accepted. Throws if a promise is broken.
  bool (*feed)(std::string_view input);
  /// Inputs that it accepts.
  std::vector<std::string> (*seeds)();
};

std::span<const Subject> subjects();

}  // namespace halation::test
