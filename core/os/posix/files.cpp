// The calls on files that the standard library lacks, or makes too slowly for a warm load.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "core/errors.hpp"
#include "core/files/path.hpp"
#include "core/os/os.hpp"
#include "core/os/unfinished_path.hpp"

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
#ifdef __APPLE__
  const timespec modified = info.st_mtimespec;
#else
  const timespec modified = info.st_mtim;
#endif
  return {kind, static_cast<std::uint64_t>(info.st_size),
          modified.tv_sec % kMostSeconds * 1'000'000'000 + modified.tv_nsec};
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
    bytes.resize(static_cast<std::size_t>(content.status.size));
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
    return error(Code::IoError, "cannot write '{}': there are too many levels of symbolic links",
                 path);
  const std::string unfinished = unfinished_path(target);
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

}  // namespace halation::os
