// The calls that the standard library lacks, or makes too slowly for a warm load.
#include <dlfcn.h>
#include <fcntl.h>
#include <iconv.h>
#include <pthread.h>
#include <sched.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <clocale>
#include <cstdlib>
#include <system_error>

#include "core/errors.hpp"
#include "core/files/path.hpp"
#include "core/os/os.hpp"
#include "core/rounding.hpp"
#include "core/text.hpp"

namespace halation::os {
namespace {

Diagnostic system_error(std::string_view action, const std::string& path) {
  const std::string cause = std::generic_category().message(errno);
  return error(Code::IoError, "cannot {} '{}': {}", action, path, cause);
}

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(); }

  int get() const { return number_; }
  bool close() { return number_ >= 0 && ::close(std::exchange(number_, -1)) == 0; }

 private:
  int number_;
};

FileStatus status_of(const struct stat& info) {
  // Nanoseconds overflow 64 bits after this many seconds, and a file may claim any date.
  constexpr std::int64_t kMostSeconds = 9'000'000'000;
  const FileKind kind = S_ISREG(info.st_mode)   ? FileKind::Regular
                        : S_ISDIR(info.st_mode) ? FileKind::Folder
                                                : FileKind::Special;
  return {kind, static_cast<std::uint64_t>(info.st_size),
          info.st_mtim.tv_sec % kMostSeconds * 1'000'000'000 + info.st_mtim.tv_nsec};
}

// Reads a file's status and bytes. On an error it returns nothing, and errno says why.
std::optional<FileContent> visit(const std::string& path, std::size_t largest) {
  // The open is non-blocking, in case the file is a pipe.
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat info{};
  if (file.get() < 0 || ::fstat(file.get(), &info) != 0) return std::nullopt;
  FileContent content{status_of(info), {}};
  std::string& bytes = content.bytes;
  if (content.status.kind == FileKind::Regular && content.status.size <= largest)
    bytes.resize(content.status.size);
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count = ::read(file.get(), &bytes[done], bytes.size() - done);
    if (count < 0 && errno != EINTR) return std::nullopt;
    if (count == 0) bytes.resize(done);
    if (count > 0) done += static_cast<std::size_t>(count);
  }
  return content;
}

class NativeFiles final : public FileSystem {
 public:
  FileStatus status(const std::string& path) const override {
    struct stat info{};
    if (path.find('\0') != std::string::npos) return {};
    if (::stat(path.c_str(), &info) == 0) return status_of(info);
    const bool is_absent =
        errno == ENOENT || errno == ENOTDIR || errno == ELOOP || errno == ENAMETOOLONG;
    return {is_absent ? FileKind::Missing : FileKind::Unreachable};
  }

  Result<std::string> read(const std::string& path) const override {
    auto content = visit(path, SIZE_MAX);
    if (!content) return system_error("read", path);
    return std::move(content->bytes);
  }

  Result<std::vector<std::string>> list(const std::string& folder) const override {
    return list_folder(folder);
  }
  std::string absolute(const std::string& path) const override { return absolute_path(path); }
  std::string canonical(const std::string& path) const override { return canonical_path(path); }
};

bool write_all(int file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(file, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

class PosixThread final : public Thread {
 public:
  PosixThread(std::size_t stack_bytes, std::function<void()> body) : body_(std::move(body)) {
    pthread_attr_t attributes;
    ::pthread_attr_init(&attributes);
    ::pthread_attr_setstacksize(&attributes, stack_bytes);
    started_ = ::pthread_create(&handle_, &attributes, run, this) == 0;
    ::pthread_attr_destroy(&attributes);
  }
  ~PosixThread() override {
    if (started_) ::pthread_join(handle_, nullptr);
  }

  bool started() const { return started_; }

 private:
  static void* run(void* self) {
    // SPIRV-Cross prints numbers with the C library, and can correct a locale's decimal point only
    // if that is one byte long.
    static const locale_t plain = ::newlocale(LC_ALL_MASK, "C", nullptr);
    ::uselocale(plain);
    const DefaultRounding rounding;
    static_cast<PosixThread*>(self)->body_();
    return nullptr;
  }

  std::function<void()> body_;
  pthread_t handle_{};
  bool started_ = false;
};

}  // namespace

std::shared_ptr<const FileSystem> native_files() { return std::make_shared<NativeFiles>(); }

std::optional<FileContent> read_if_present(const std::string& path, std::size_t largest) {
  auto content = visit(path, largest);
  if (content && content->status.kind != FileKind::Regular) return std::nullopt;
  return content;
}

Result<> write_atomically(const std::string& path, std::string_view bytes, bool durable) {
  RETURN_IF_FAILED(create_folders(std::string(path::folder(path))));
  // A rename would replace a link, or a device such as /dev/null, instead of writing to it.
  struct stat old{};
  const bool exists = ::stat(path.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) {
    return error(Code::IoError, "cannot write '{}': it is not a regular file", path);
  }
  // A rename would ignore the old file's permissions, so check them here.
  if (exists && (old.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0)
    return error(Code::IoError, "cannot write '{}': it is read-only", path);
  const std::string target = exists ? canonical_path(path) : path;
  if (target.empty())
    return error(Code::IoError, "cannot write '{}': its links lead too far", path);
  const std::string unfinished =
      fmt::format("{}{}{}{}", target, kUnfinishedMark, ::gettid(), nanoseconds_since_1970());
  Descriptor file(::open(unfinished.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (file.get() < 0) return system_error("write", path);
  if (exists) ::fchmod(file.get(), old.st_mode & 0777);
  if (write_all(file.get(), bytes) && (!durable || ::fsync(file.get()) == 0) && file.close() &&
      ::rename(unfinished.c_str(), target.c_str()) == 0) {
    return {};
  }
  Diagnostic failure = system_error("write", path);
  remove_file(unfinished);
  return failure;
}

std::int64_t nanoseconds_since_1970() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

std::string from_windows_1252(std::string_view bytes) {
  iconv_t converter = ::iconv_open("UTF-8", "WINDOWS-1252");
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    throw std::system_error(errno, std::generic_category(), "cannot read Windows-1252");
  const std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)> owner(converter,
                                                                                ::iconv_close);
  // No Windows-1252 character is longer than this in UTF-8.
  constexpr std::string_view kReplacement = "\xef\xbf\xbd";
  std::string text(bytes.size() * kReplacement.size(), '\0');
  char* in = const_cast<char*>(bytes.data());
  char* out = text.data();
  for (std::size_t left = bytes.size(), room = text.size();
       ::iconv(converter, &in, &left, &out, &room) == SIZE_MAX; ++in, --left) {
    out += kReplacement.copy(out, room);
    room -= kReplacement.size();
  }
  text.resize(static_cast<std::size_t>(out - text.data()));
  return text;
}

std::int64_t process_id() { return ::getpid(); }

std::string home_folder() { return environment("HOME"); }

std::string user_cache_folder() {
  const std::string base = environment("XDG_CACHE_HOME");
  if (path::is_absolute(base)) return path::join(base, "halation");
  return home_folder().empty() ? "" : path::join(home_folder(), ".cache/halation");
}

std::vector<std::string> system_cache_folders() {
  std::string bases = environment("XDG_DATA_DIRS");
  if (bases.empty()) bases = "/usr/local/share:/usr/share";
  std::vector<std::string> folders;
  for (const auto base : split(bases, ':')) folders.push_back(path::join(base, "halation/cache"));
  return folders;
}

void* find_function(const char* library, const char* name) {
  void* handle = ::dlopen(library, RTLD_NOW | RTLD_LOCAL);
  return handle != nullptr ? ::dlsym(handle, name) : nullptr;
}

unsigned core_count() {
  cpu_set_t allowed;
  if (::sched_getaffinity(0, sizeof allowed, &allowed) != 0) return 1;
  return static_cast<unsigned>(CPU_COUNT(&allowed));
}

bool standard_error_is_terminal() { return ::isatty(STDERR_FILENO) != 0; }

std::unique_ptr<Thread> Thread::start(std::size_t stack_bytes, std::function<void()> body) {
  auto thread = std::make_unique<PosixThread>(stack_bytes, std::move(body));
  if (!thread->started()) return nullptr;
  return thread;
}

}  // namespace halation::os
