#include "core/os/windows/libraries.hpp"

#include <atomic>
#include <chrono>
#include <future>

#include "tests/support/sandbox.hpp"

namespace halation::test {
namespace {

TEST_CASE("A call that cannot be interrupted goes on alone once it is cancelled", "[core]") {
  std::promise<void> release;
  const auto ended = std::make_shared<std::promise<void>>();
  std::future<void> end = ended->get_future();
  std::atomic<bool> has_begun = false;
  const auto body = [&has_begun, ended, released = release.get_future().share()] {
    has_begun = true;
    released.wait();
    ended->set_value();
  };
  CHECK(refusal(os::run_until_cancelled(body, [&] { return has_begun.load(); })).code ==
        "cancelled");
  CHECK(os::run_until_cancelled([] {}, [] { return false; }));
  release.set_value();
  CHECK(end.wait_for(std::chrono::minutes(1)) == std::future_status::ready);
}

}  // namespace
}  // namespace halation::test
