// What Halation's work leaves to the thread that draws.
#include <sched.h>

#include <fstream>
#include <future>

#include "tests/support/imitated_driver.hpp"

namespace halation::test {
namespace {

#ifdef __linux__
// Returns how many reads and writes this thread has made, or -1 if the system does not say.
std::int64_t file_calls_so_far() {
  std::ifstream counters("/proc/thread-self/io");
  std::int64_t calls = -1;
  std::string name;
  for (std::int64_t count = 0; counters >> name >> count;) {
    if (name == "syscr:" || name == "syscw:") calls += count;
  }
  return calls;
}

TEST_CASE("The drawing thread reads and writes no file", "[runtime][threads]") {
  const Sandbox box;
  const Shader shader{.main = "FragColor = vec4(A, SourceSize.x, 0, 1);",
                      .members = "float A; vec4 SourceSize;",
                      .header = "#pragma parameter A \"\" 1 0 9"};
  const std::string preset = box.write_preset({shader});
  const DriverKind kind = GENERATE(DriverKind::Parallel, DriverKind::OnWorkers);
  for (int launch = 0; launch < 2; ++launch) {
    ImitatedGame game(box, kind, preset);
    const std::int64_t first = file_calls_so_far();
    SKIP_IF(first < 0, "the system does not count a thread's reads and writes");
    const std::int64_t second = file_calls_so_far();
    game.play(40);
    must(game.chain->values->set("A", 2));
    game.play(60);
    CHECK(file_calls_so_far() - second == second - first);
    CHECK(game.chain->baker.is_fully_baked());
  }
}

TEST_CASE("Work that a pinned thread starts may use every core", "[runtime][threads]") {
  const auto allowed_cores = [] {
    cpu_set_t allowed{};
    sched_getaffinity(0, sizeof allowed, &allowed);
    return CPU_COUNT(&allowed);
  };
  const int all = allowed_cores();
  SKIP_IF(all < 2, "the tests have only one core");
  const auto from_pinned_thread = [&] {
    cpu_set_t one{};
    CPU_SET(static_cast<unsigned>(sched_getcpu()), &one);
    sched_setaffinity(0, sizeof one, &one);
    Scheduler scheduler(1);
    Task<int> task = scheduler.start(
        Priority::Normal,
        [&](const std::atomic<bool>& /*is_cancelled*/) { return Result<int>(allowed_cores()); });
    return std::pair(allowed_cores(), *task.wait());
  };
  CHECK(std::async(std::launch::async, from_pinned_thread).get() == std::pair(1, all));
}
#endif

}  // namespace
}  // namespace halation::test
