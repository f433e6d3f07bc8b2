#include "cli/recording_files.hpp"

#include "core/os/os.hpp"

namespace halation::cli {

FileStatus RecordingFiles::status(const std::string& path) const {
  const FileStatus found = os::native_files()->status(path);
  const std::lock_guard lock(mutex_);
  visits_.try_emplace(path, Visit{found});
  return found;
}

Result<std::string> RecordingFiles::read(const std::string& path) const {
  note_read(path);
  return os::native_files()->read(path);
}

Result<std::vector<std::string>> RecordingFiles::list(const std::string& folder) const {
  note_read(folder.empty() ? "." : folder);
  return os::native_files()->list(folder);
}

std::string RecordingFiles::absolute(const std::string& path) const {
  return os::native_files()->absolute(path);
}

std::string RecordingFiles::canonical(const std::string& path) const {
  return os::native_files()->canonical(path);
}

void RecordingFiles::note_read(const std::string& path) const {
  const FileStatus found = os::native_files()->status(path);
  const std::lock_guard lock(mutex_);
  visits_.try_emplace(path, Visit{found}).first->second.was_read = true;
}

void RecordingFiles::note_search(std::function<std::vector<std::string>()> run) {
  std::vector<std::string> found = run();
  searches_.push_back({std::move(run), std::move(found)});
}

std::map<std::string, RecordingFiles::Visit> RecordingFiles::visits() const {
  const std::lock_guard lock(mutex_);
  return visits_;
}

}  // namespace halation::cli
