// The library's calls to the operating system. posix/ and windows/ each implement them all.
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
/// Makes the folder if need be. A `durable` write also survives a power cut. On Windows, any other
/// write may leave no file for a moment if the old one is open.
Result<> write_atomically(const std::string& path, std::string_view bytes, bool durable);

/// `write_atomically` names its temporary file by appending this and a unique number.
inline constexpr std::string_view kUnfinishedMark = ".unfinished-";

/// Whether a path in the wrong letter case usually finds its file. `canonical_path` then gives the
/// true spelling.
#if defined(_WIN32) || defined(__APPLE__)
inline constexpr bool kDisksIgnoreCase = true;
#else
inline constexpr bool kDisksIgnoreCase = false;
#endif

Result<std::vector<std::string>> list_folder(const std::string& folder);
std::string absolute_path(const std::string& path);
/// Returns `path` with symbolic links followed, or an empty string if they cannot be.
std::string canonical_path(const std::string& path);

Result<> create_folders(const std::string& path);
bool remove_file(const std::string& path);

/// Sets a file's time to now.
void touch(const std::string& path);
std::int64_t nanoseconds_since_1970();

std::int64_t process_id();
/// Returns whether the system has already ended every other thread, as Windows does before it runs
/// a DLL's exit handlers.
bool has_ended_other_threads();

/// These return an empty value where the platform has no such folder.
std::string home_folder();
std::string user_cache_folder();
std::vector<std::string> system_cache_folders();

unsigned core_count();

/// Runs `body` in the "C" locale, whatever the host has set, and changes no other thread's.
/// SPIRV-Cross prints numbers with the C library, and can correct only a one-byte decimal point.
void in_plain_locale(const std::function<void()>& body);

/// Returns false in a build without threads.
bool has_threads();
/// Makes the calling thread give way to the host's. It cannot be undone, and on Linux the threads
/// that it starts inherit the priority.
void lower_thread_priority();

/// A thread with a stack of a chosen size. Destroying it joins it, or on the thread itself,
/// detaches it. It has the "C" locale and the default rounding, whatever the host has set. In a
/// build without threads, `start` runs `body` to its end on the calling thread.
class Thread {
 public:
  /// Returns null if the system cannot start a thread. `body` must not throw.
  static std::unique_ptr<Thread> start(std::size_t stack_bytes, std::function<void()> body);
  virtual ~Thread() = default;
};

}  // namespace halation::os
