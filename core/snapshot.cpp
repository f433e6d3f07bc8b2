#include "core/snapshot.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/limits.hpp"
#include "core/path.hpp"
#include "core/text.hpp"

namespace halation {
namespace {

// No file system takes more, and the caseless search works a component at a time.
constexpr std::size_t kLongestPath = 4096;

Diagnostic not_readable(const std::string& path, FileKind kind) {
  switch (kind) {
    case FileKind::Folder: return error("not-a-file", "'{}' is a folder, not a file", path);
    case FileKind::Special:
      return error("not-a-file", "'{}' is a pipe or a device, not a regular file", path);
    case FileKind::Forbidden:
      return error("forbidden-path", "'{}' is outside the folders that may be read", path);
    case FileKind::Unreachable:
      return error("io-error", "cannot reach '{}'; check the permissions of its folders", path);
    default: return error("file-not-found", "cannot find '{}'", path);
  }
}

Result<std::string> read_within_limit(const FileSystem& files, const std::string& path,
                                      const FileStatus& status, std::size_t limit) {
  if (status.kind != FileKind::Regular) return not_readable(path, status.kind);
  if (status.size <= limit) {
    ASSIGN_OR_RETURN(std::string bytes, files.read(path));
    if (bytes.size() <= limit) return bytes;
  }
  return error("limit", "'{}' is larger than the limit of {} MiB", path, limit / limits::kMebibyte);
}

bool looks_like_utf16(std::string_view text) {
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) return true;
  return text.size() >= 4 && ((text[0] == 0 && text[2] == 0) != (text[1] == 0 && text[3] == 0));
}

// An editor may have added one proper line end, at the very end.
bool ends_lines_with_cr(std::string_view text) {
  const std::string_view body = text.substr(0, text.find_last_not_of("\r\n \t") + 1);
  return body.find('\n') == std::string_view::npos &&
         trim(body).find('\r') != std::string_view::npos;
}

Result<TextFile> as_text(const std::string& path, std::string bytes) {
  if (looks_like_utf16(bytes)) {
    return error("encoding", "'{}' is saved as UTF-16 (Notepad's \"Unicode\"); save it as UTF-8",
                 path);
  }
  if (ends_lines_with_cr(bytes)) {
    return error("encoding", "'{}' ends its lines with CR alone; save it with LF or CRLF", path);
  }
  const bool marked = bytes.starts_with("\xef\xbb\xbf");
  const Digest digest = Digest::of(bytes);
  if (marked) bytes.erase(0, 3);
  return TextFile{path, std::move(bytes), digest, marked};
}

class ConfinedFiles final : public FileSystem {
 public:
  ConfinedFiles(std::shared_ptr<const FileSystem> files, const std::vector<std::string>& folders)
      : files_(std::move(files)) {
    for (const std::string& folder : folders) folders_.push_back(canonical(folder));
  }

  FileStatus status(const std::string& path) const override {
    return allows(path) ? files_->status(path) : FileStatus{FileKind::Forbidden};
  }
  Result<std::string> read(const std::string& path) const override {
    if (!allows(path)) return not_readable(path, FileKind::Forbidden);
    return files_->read(path);
  }
  Result<std::vector<std::string>> list(const std::string& folder) const override {
    return allows(folder) ? files_->list(folder) : std::vector<std::string>{};
  }
  std::string absolute(const std::string& path) const override { return files_->absolute(path); }
  std::string canonical(const std::string& path) const override {
    return path::normalize(files_->canonical(path));
  }

 private:
  bool allows(const std::string& path) const {
    const std::string real = canonical(path);
    return std::ranges::any_of(folders_,
                               [&](const auto& folder) { return path::is_within(folder, real); });
  }

  std::shared_ptr<const FileSystem> files_;
  std::vector<std::string> folders_;
};

}  // namespace

Diagnostic TextFile::at(int line, Diagnostic diagnostic) const {
  return at_line(path, text, line, std::move(diagnostic));
}

Result<std::string> read_file(const FileSystem& files, const std::string& path, std::size_t limit) {
  return read_within_limit(files, path, files.status(path), limit);
}

std::shared_ptr<const FileSystem> confine(std::shared_ptr<const FileSystem> files,
                                          const std::vector<std::string>& folders) {
  return std::make_shared<ConfinedFiles>(std::move(files), folders);
}

const FileStatus& Snapshot::status(const std::string& path) {
  return statuses_.get(path, [&] { return files_->status(path); });
}

const std::vector<std::string>& Snapshot::list(const std::string& folder) {
  return listings_.get(folder, [&] {
    auto names = files_->list(folder);
    return names ? *std::move(names) : std::vector<std::string>{};
  });
}

const Result<TextFile>& Snapshot::text(const std::string& path) {
  return texts_.get(path, [&]() -> Result<TextFile> {
    if (status(path).kind != FileKind::Regular) return explain_absence(path);
    ASSIGN_OR_RETURN(std::string bytes,
                     read_within_limit(*files_, path, status(path), limits::kTextFileBytes));
    ASSIGN_OR_RETURN(TextFile file, as_text(path, std::move(bytes)));
    if (digests_.get(path, [&] { return file.digest; }) != file.digest) {
      return error("file-changed", "'{}' has changed since the preset was opened; open it again",
                   path);
    }
    return file;
  });
}

std::optional<Digest> Snapshot::digest(const std::string& path) {
  return digests_.get(path, [&]() -> std::optional<Digest> {
    const auto bytes = read_within_limit(*files_, path, status(path), limits::kTextFileBytes);
    return bytes ? std::optional(Digest::of(*bytes)) : std::nullopt;
  });
}

std::optional<std::string> Snapshot::locate(const std::string& path) {
  if (path.size() > kLongestPath) return std::nullopt;
  if (status(path).kind != FileKind::Missing) return path;

  // Follow every spelling, since a wrong turn may look right until the last component.
  std::vector<std::string> found{path.starts_with('/') ? "/" : ""};
  for (const std::string_view part : split(path, '/')) {
    const std::string wanted = fold_case(to_utf8(part));
    std::vector<std::string> next;
    for (const std::string& folder : found) {
      const std::string exact = path::join(folder, part);
      if (status(exact).kind != FileKind::Missing) next.push_back(exact);
      for (const std::string& name : list(folder)) {
        if (name != part && fold_case(name) == wanted) next.push_back(path::join(folder, name));
      }
    }
    if (next.empty() || next.size() > 64) return std::nullopt;
    found = std::move(next);
  }
  if (found.size() != 1) return std::nullopt;
  return found.front();
}

bool Snapshot::differs(Snapshot& later, const std::string& path) {
  if (status(path).kind == FileKind::Missing) return locate(path) != later.locate(path);
  const std::optional<Digest>* content = digests_.find(path);
  return content != nullptr && *content ? *content != later.digest(path)
                                        : status(path) != later.status(path);
}

Diagnostic Snapshot::explain_absence(const std::string& path) {
  if (status(path).kind == FileKind::Folder) RETURN_IF_FAILED(files_->list(path));
  Diagnostic absence = not_readable(path.substr(0, kLongestPath), status(path).kind);
  if (status(path).kind != FileKind::Missing || path.size() > kLongestPath) return absence;
  std::string missing = path;
  std::string folder(path::folder(missing));
  while (folder.size() < missing.size() && !folder.empty() &&
         status(folder).kind == FileKind::Missing) {
    missing = folder;
    folder = path::folder(missing);
  }
  if (missing != path) absence.message += fmt::format(": there is no folder '{}'", missing);
  absence.message += suggestion(path::name(missing), list(folder));
  return absence;
}

}  // namespace halation
