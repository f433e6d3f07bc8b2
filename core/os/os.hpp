// The library's calls to the operating system.
#pragma once

#include <functional>
#include <memory>

#include "halation/file_system.hpp"

namespace halation::os {

/// Returns the machine's own file system. Its `FileStatus::modified` is in nanoseconds since 1970.
std::shared_ptr<const FileSystem> native_files();

struct FileContent {
  FileStatus status;
  std::string bytes;  ///< Empty if the file is larger than `largest`.
};

/// Returns a regular file's status and bytes, or nothing if it cannot be read. It opens the file
/// only once, because a warm load reads many files.
std::optional<FileContent> read_if_present(const std::string& path, std::size_t largest);

/// Writes beside `path` and then renames, so that readers see the old file or all of the new one.
/// Makes the folder if need be. A `durable` write also survives a power cut.
Result<> write_atomically(const std::string& path, std::string_view bytes, bool durable);

/// `write_atomically` names its temporary file by appending this and a unique number.
inline constexpr std::string_view kUnfinishedMark = ".unfinished-";

Result<std::vector<std::string>> list_folder(const std::string& folder);
std::string absolute_path(const std::string& path);
/// Returns `path` with symbolic links followed, or an empty string if they cannot be.
std::string canonical_path(const std::string& path);

Result<> create_folders(const std::string& path);
bool remove_file(const std::string& path);

/// Sets a file's time to now.
void touch(const std::string& path);
std::int64_t nanoseconds_since_1970();

/// Converts to UTF-8. The five bytes that the code page leaves out become U+FFFD.
std::string from_windows_1252(std::string_view bytes);

std::int64_t process_id();

/// These return an empty value where the platform has no such folder.
std::string home_folder();
std::string user_cache_folder();
std::vector<std::string> system_cache_folders();

/// Loads a shared library, which then stays loaded, and returns its function `name`. Returns null
/// if either is missing.
void* find_function(const char* library, const char* name);

unsigned core_count();
bool standard_error_is_terminal();

/// A thread with a stack of a chosen size, joined on destruction. It has the "C" locale and the
/// default rounding, whatever the host has set.
class Thread {
 public:
  /// Returns null if the system cannot start a thread. `body` must not throw.
  static std::unique_ptr<Thread> start(std::size_t stack_bytes, std::function<void()> body);
  virtual ~Thread() = default;
};

}  // namespace halation::os
