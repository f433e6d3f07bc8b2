#include "cli/watch.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <thread>

#include "core/files/snapshot.hpp"
#include "core/limits.hpp"
#include "core/os/os.hpp"

namespace halation::cli {
namespace {

using Visits = std::map<std::string, RecordingFiles::Visit>;

// A file that is missing may turn up in another letter case.
std::vector<std::string> spellings_of_missing(const Visits& visits) {
  Snapshot now(os::native_files());
  std::vector<std::string> spellings;
  for (const auto& [path, visit] : visits) {
    if (visit.status.kind != FileKind::Missing) continue;
    const Result<std::string> found = now.find_file(path);
    spellings.push_back(found ? *found : path);
  }
  return spellings;
}

// A search asks for the status of every file, such as a log that this very command writes. The one
// file that matters without being read is one that is too large.
bool was_passed_over(const RecordingFiles::Visit& visit) {
  return visit.status.kind == FileKind::Regular && !visit.was_read &&
         visit.status.size <= limits::kTextFileBytes;
}

// A folder's time moves whenever anything is written into it, the command's own output included. So
// a newer folder is only a reason to repeat the searches.
bool has_changed(Visits& visits, const std::vector<RecordingFiles::Search>& searches) {
  bool has_newer_folder = false;
  for (auto& [path, visit] : visits) {
    const FileStatus now = os::native_files()->status(path);
    if (now == visit.status || was_passed_over(visit)) continue;
    if (now.kind != FileKind::Folder || visit.status.kind != FileKind::Folder) return true;
    visit.status = now;
    has_newer_folder = true;
  }
  return has_newer_folder &&
         std::ranges::any_of(searches, [](const auto& each) { return each.run() != each.found; });
}

void wait_for_change(RecordingFiles& files) {
  files.note_search([visits = files.visits()] { return spellings_of_missing(visits); });
  constexpr std::chrono::milliseconds kInterval(150);
  for (Visits visits = files.visits(); !has_changed(visits, files.searches());)
    std::this_thread::sleep_for(kInterval);
  std::this_thread::sleep_for(kInterval);  // An editor may save in several steps.
}

}  // namespace

ExitStatus watch(const std::function<ExitStatus(const std::shared_ptr<RecordingFiles>&)>& run) {
  while (true) {
    const auto files = std::make_shared<RecordingFiles>();
    if (run(files) == kWrongUsage) return kWrongUsage;
    std::fflush(stdout);
    std::fputs("Watching for changes; Ctrl-C stops.\n", stderr);
    wait_for_change(*files);
  }
}

}  // namespace halation::cli
