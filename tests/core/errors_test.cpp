#include "core/errors.hpp"

#include "tests/support/sandbox.hpp"

namespace halation::test {
namespace {

TEST_CASE("An exception is our fault or the system's, and never the input's", "[core]") {
  const Diagnostic ours = refusal(catching([]() -> Result<> { return Result<>().error(); }));
  CHECK(ours.code == "internal-error");
  CHECK(is_system_fault(ours));
  CHECK(refusal(catching([]() -> Result<> { throw std::bad_alloc(); })).code == "out-of-memory");
}

}  // namespace
}  // namespace halation::test
