#pragma once

#include "tests/support/sandbox.hpp"

namespace halation::test {

/// A sandbox with a copy of the example preset in "crt".
struct WithExample : Sandbox {
  WithExample() { run(fmt::format("cp -r '{}' crt", source_path("examples/crt"))); }

  std::string output_of(const std::string& command) const {
    const CommandResult result = run(command);
    INFO(command << "\n" << result.out << result.err);
    REQUIRE(result.status == 0);
    return result.out;
  }
};

}  // namespace halation::test
