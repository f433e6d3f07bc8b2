#include "runtime/player/edit_watcher.hpp"

#include <utility>

namespace halation::runtime {
namespace {

bool differs_from_files(const PresetVersion& version) {
  if (!version.opened) return true;
  const Result<Preset>& earlier = *version.opened;
  // An edit that undoes a save leaves the files as they were opened, but changes the values.
  if (earlier)
    return earlier->origin->has_changed(Comparing::StatusFirst) ||
           earlier->origin->was_saved_since_opening();
  // A preset that did not open has no list of files, so it is tried again.
  const OpenedPreset now = version.source->open(PresetSource::Warnings::Ignore);
  return *now || now->error() != earlier.error();
}

}  // namespace

bool EditWatcher::is_edited(const PresetVersion& version, bool waits) {
  if (version != checked_) check_ = {};
  checked_ = version;
  if (check_ && (waits || check_.is_done())) {
    Task<bool> check = std::exchange(check_, {});
    const Result<bool>& differs = check.wait();
    postpone();
    return differs && *differs;
  }
  if (check_ || !version.source || version.source->path.empty() || now_() < next_check_)
    return false;
  check_ = scheduler_.start(Priority::Idle, [version](const std::atomic<bool>& /*is_cancelled*/) {
    return Result<bool>(differs_from_files(version));
  });
  return false;
}

void EditWatcher::postpone() { next_check_ = now_() + std::chrono::milliseconds(500); }

}  // namespace halation::runtime
