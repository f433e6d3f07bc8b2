#include "cli/watch.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <thread>

#include "core/os/os.hpp"

namespace halation::cli {
namespace {

void wait_for_change(const std::map<std::string, RecordingFiles::Visit>& visits) {
  const auto has_changed = [](const auto& visit) {
    return os::native_files()->status(visit.first) != visit.second.status;
  };
  constexpr std::chrono::milliseconds kInterval(150);
  while (std::ranges::none_of(visits, has_changed)) std::this_thread::sleep_for(kInterval);
  std::this_thread::sleep_for(kInterval);  // An editor may save in several steps.
}

}  // namespace

ExitStatus watch(const std::function<ExitStatus(const std::shared_ptr<RecordingFiles>&)>& run) {
  while (true) {
    const auto files = std::make_shared<RecordingFiles>();
    if (run(files) == kWrongUsage) return kWrongUsage;
    std::fflush(stdout);
    std::fputs("Watching for changes; Ctrl-C stops.\n", stderr);
    wait_for_change(files->visits());
  }
}

}  // namespace halation::cli
