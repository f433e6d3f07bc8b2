// Every call to the operating system. A port replaces os_posix.cpp and nothing else.
#pragma once

#include <functional>
#include <memory>

#include "halation/file_system.hpp"

namespace halation::os {

/// The machine's own files. `FileStatus::modified` is in nanoseconds since 1970.
std::shared_ptr<const FileSystem> native_files();

struct FileContent {
  FileStatus status;
  std::string bytes;  ///< Empty if the file is larger than was asked for.
};

/// A regular file's status and bytes in one visit, which a warm load makes many of.
std::optional<FileContent> read_if_present(const std::string& path, std::size_t largest);

/// Writes beside `path` and then renames, so that readers see the old file or all of the new one.
/// Makes the folder if need be. A `durable` write also survives a power cut.
Result<> write_atomically(const std::string& path, std::string_view bytes, bool durable);

/// What `write_atomically` appends to the name of an unfinished file, before a unique number.
inline constexpr std::string_view kUnfinishedMark = ".unfinished-";

Result<> create_folders(const std::string& path);
bool remove_file(const std::string& path);

/// Sets a file's time to now.
void touch(const std::string& path);
std::int64_t nanoseconds_since_1970();

/// Converts to UTF-8. The five bytes that the code page leaves out become U+FFFD.
std::string from_windows_1252(std::string_view bytes);

std::int64_t process_id();

/// These are empty where the platform has none.
std::string home_folder();
std::string user_cache_folder();
std::vector<std::string> system_cache_folders();

/// A function of a shared library, which then stays loaded. Null if either is missing.
void* find_function(const char* library, const char* name);

unsigned core_count();
bool standard_error_is_terminal();

/// A thread with a stack of a chosen size, joined on destruction. It has the "C" locale and the
/// default rounding, whatever the host has set.
class Thread {
 public:
  /// Null if the system has no thread to give. `body` must not throw.
  static std::unique_ptr<Thread> start(std::size_t stack_bytes, std::function<void()> body);
  virtual ~Thread() = default;
};

}  // namespace halation::os
