#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <iconv.h>
#include <pthread.h>
#include <sched.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <climits>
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
  return error("io-error", "cannot {} '{}': {}", action, path, cause);
}

// Such a failure says nothing about the file, and may be gone at the next try.
bool is_out_of_resources() { return errno == EMFILE || errno == ENFILE || errno == ENOMEM; }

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
  const FileKind kind = S_ISREG(info.st_mode)   ? FileKind::Regular
                        : S_ISDIR(info.st_mode) ? FileKind::Folder
                                                : FileKind::Special;
  return {kind, static_cast<std::uint64_t>(info.st_size),
          info.st_mtim.tv_sec % 9'000'000'000 * 1'000'000'000 + info.st_mtim.tv_nsec};
}

// Nothing on an error, which errno then names.
std::optional<FileContent> visit(const std::string& path, std::size_t largest) {
  // Non-blocking, in case the file is a pipe.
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
    std::vector<std::string> names;
    const std::unique_ptr<DIR, int (*)(DIR*)> stream(::opendir(folder.c_str()), ::closedir);
    if (!stream) {
      const bool may_pass = is_out_of_resources();
      Diagnostic failure = system_error("list the folder", folder);
      if (may_pass) failure.code = "out-of-memory";
      return failure;
    }
    while (const dirent* entry = ::readdir(stream.get())) {
      const std::string_view name = entry->d_name;
      if (name != "." && name != "..") names.emplace_back(name);
    }
    return names;
  }

  std::string absolute(const std::string& path) const override {
    std::array<char, PATH_MAX> folder{};
    if (path.starts_with('/') || ::getcwd(folder.data(), folder.size()) == nullptr) return path;
    return path::join(folder.data(), path);
  }

  std::string canonical(const std::string& path) const override {
    std::array<char, PATH_MAX> real{};
    // Links can only be in the part that exists.
    const std::string whole = absolute(path);
    for (std::string_view known = whole; known.size() > 1; known = path::folder(known)) {
      const std::string part(known);
      if (::realpath(part.c_str(), real.data()) != nullptr)
        return path::normalize(real.data() + whole.substr(known.size()));
      // Only a name that is surely absent may be skipped. Any other may be a link to anywhere.
      struct stat link{};
      if ((errno != ENOENT && errno != ENOTDIR) || ::lstat(part.c_str(), &link) == 0) return {};
    }
    return whole;
  }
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
    // SPIRV-Cross prints numbers with the C library, and mends only a one-byte decimal point.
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
    return error("io-error", "cannot write '{}': it is not a regular file", path);
  }
  // A rename would pass over the mode.
  if (exists && (old.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0)
    return error("io-error", "cannot write '{}': it is read-only", path);
  const std::string target = exists ? NativeFiles().canonical(path) : path;
  if (target.empty()) return error("io-error", "cannot write '{}': its links lead too far", path);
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

Result<> create_folders(const std::string& path) {
  if (path.empty() || NativeFiles().status(path).kind == FileKind::Folder) return {};
  RETURN_IF_FAILED(create_folders(std::string(path::folder(path))));
  if (::mkdir(path.c_str(), 0777) != 0 && NativeFiles().status(path).kind != FileKind::Folder) {
    return system_error("create the folder", path);
  }
  return {};
}

bool remove_file(const std::string& path) { return ::unlink(path.c_str()) == 0; }

void touch(const std::string& path) { ::utimensat(AT_FDCWD, path.c_str(), nullptr, 0); }

std::int64_t nanoseconds_since_1970() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

std::string from_windows_1252(std::string_view bytes) {
  iconv_t converter = ::iconv_open("UTF-8", "WINDOWS-1252");
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    throw std::system_error(errno, std::generic_category(), "cannot read Windows-1252");
  const std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)> owner(converter,
                                                                                ::iconv_close);
  constexpr std::string_view kReplacement = "\xef\xbf\xbd";  // No character of the page is longer.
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
