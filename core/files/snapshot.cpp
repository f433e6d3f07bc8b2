#include "core/files/snapshot.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/files/confinement.hpp"
#include "core/files/path.hpp"
#include "core/files/shares.hpp"
#include "core/limits.hpp"
#include "core/os/os.hpp"
#include "core/text.hpp"
#include "core/unicode.hpp"

namespace halation {
namespace {

// Linux allows no longer path. The limit bounds the case-insensitive search, which works one
// component at a time.
constexpr std::size_t kLongestPath = 4096;
// Links that lead back up a tree could otherwise double the search at each component.
constexpr std::size_t kMostSpellings = 64;

std::vector<std::string_view> components(std::string_view path) {
  return split(path.substr(path::root(path).size()), '/');
}

Diagnostic not_readable(const std::string& path, FileKind kind) {
  switch (kind) {
    case FileKind::Folder: return error(Code::NotAFile, "'{}' is a folder, not a file", path);
    case FileKind::Special:
      return error(Code::NotAFile, "'{}' is a pipe or a device, not a regular file", path);
    case FileKind::Forbidden: return forbidden_path(path);
    case FileKind::Unreachable:
      return error(Code::IoError, "cannot reach '{}'; check the permissions of its folders", path);
    default: return error(Code::FileNotFound, "cannot find '{}'", path);
  }
}

Result<std::string> read_within_limit(const FileSystem& files, const std::string& path,
                                      const FileStatus& status, std::size_t limit) {
  if (status.kind != FileKind::Regular) return not_readable(path, status.kind);
  if (status.size <= limit) {
    ASSIGN_OR_RETURN(std::string bytes, files.read(path));
    if (bytes.size() <= limit) return bytes;
  }
  return error(Code::Limit, "'{}' is larger than the limit of {} MiB", path,
               limit / limits::kMebibyte);
}

}  // namespace

Result<std::string> read_file(const FileSystem& files, const std::string& path, std::size_t limit) {
  return read_within_limit(files, path, files.status(path), limit);
}

Snapshot::Snapshot(std::shared_ptr<const FileSystem> files, std::vector<std::string> host_folders)
    : files_(std::move(files)),
      host_folders_(std::move(host_folders)),
      taken_at_(os::nanoseconds_since_1970()) {}

const FileStatus& Snapshot::status(const std::string& path) {
  return statuses_.get(path, [&] { return files_->status(path); });
}

const std::string& Snapshot::real_path(const std::string& path) {
  return real_paths_.get(path, [&] {
    const std::string real = files_->canonical(path);
    return real.empty() ? path : real;
  });
}

Result<> Snapshot::check_named_by(const std::string& holder, const std::string& path) {
  if (!path::is_on_network(path)) return {};
  std::vector<std::string> trusted{holder, real_path(holder)};
  for (const std::string& folder : host_folders_) {
    if (!folder.empty()) trusted.push_back(path::normalize(files_->absolute(folder)));
  }
  return check_share(path, trusted);
}

// A folder that may not be listed counts as empty, since the paths through it still work.
const Result<Snapshot::Listing>& Snapshot::list(const std::string& folder) {
  return listings_.get(folder, [&]() -> Result<Listing> {
    auto names = files_->list(folder);
    if (!names && names.error().code == Code::OutOfMemory) return names.error();
    Listing listing{names ? *std::move(names) : std::vector<std::string>{}, {}};
    for (std::size_t i = 0; i < listing.names.size(); ++i)
      listing.by_folded_name.emplace(fold_case(listing.names[i]), i);
    return listing;
  });
}

Result<std::string> Snapshot::read_text_file(const std::string& path) {
  if (status(path).kind != FileKind::Regular) return unreadable_error(path);
  return read_within_limit(*files_, path, status(path), limits::kTextFileBytes);
}

const Result<TextFile>& Snapshot::text(const std::string& path, std::optional<std::string> bytes) {
  return texts_.get(path, [&]() -> Result<TextFile> {
    ASSIGN_OR_RETURN(std::string content, bytes ? Result(*std::move(bytes)) : read_text_file(path));
    ASSIGN_OR_RETURN(TextFile file, TextFile::decode(path, std::move(content)));
    const Result<Digest>& first_seen = digests_.get(path, [&] { return file.digest; });
    if (!first_seen || *first_seen != file.digest) {
      return error(Code::FileChanged, "'{}' has changed since the preset was opened; open it again",
                   path);
    }
    return file;
  });
}

const Result<Digest>& Snapshot::digest(const std::string& path, std::optional<std::string>* bytes) {
  return digests_.get(path, [&]() -> Result<Digest> {
    ASSIGN_OR_RETURN(std::string content, read_text_file(path));
    const Digest digest = Digest::of(content);
    if (bytes != nullptr) *bytes = std::move(content);
    return digest;
  });
}

// Only the components that end both paths are compared, since a link changes those before it.
std::string Snapshot::true_spelling(const std::string& path) {
  std::string_view given = path;
  std::string_view real = real_path(path);
  if (real == given) return path;
  const std::string_view whole_real = real;
  while (given != path::root(given) && real != path::root(real) &&
         fold_case(path::name(given)) == fold_case(path::name(real))) {
    given = path::folder(given);
    real = path::folder(real);
  }
  std::string spelt = path::join(given, path::relative(real, whole_real));
  return status(spelt) == status(path) ? spelt : path;
}

Result<std::string> Snapshot::find_file(const std::string& path) {
  if (path.size() > kLongestPath) return path;
  const FileKind kind = status(path).kind;
  if (os::kDisksIgnoreCase && (kind == FileKind::Regular || kind == FileKind::Folder))
    return true_spelling(path);
  if (kind != FileKind::Missing) return path;

  // Follow every spelling that matches, since the wrong one may not fail until the last component.
  std::vector<std::string> found{std::string(path::root(path))};
  for (const std::string_view part : components(path)) {
    const std::string wanted = fold_case(part);
    std::vector<std::string> next;
    for (const std::string& folder : found) {
      const std::string exact = path::join(folder, part);
      if (status(exact).kind != FileKind::Missing) next.push_back(exact);
      const Result<Listing>& listing = list(folder);
      if (!listing) return listing.error();
      const auto [first, end] = listing->by_folded_name.equal_range(wanted);
      const bool is_listed = std::any_of(
          first, end, [&](const auto& match) { return listing->names[match.second] == part; });
      for (auto match = first; match != end; ++match) {
        const std::string& name = listing->names[match->second];
        if (name == part) continue;
        // A caseless disk finds one file under both spellings, and the listed one is true.
        if (!next.empty() && next.back() == exact && !is_listed) next.pop_back();
        next.push_back(path::join(folder, name));
      }
    }
    if (next.empty() || next.size() > kMostSpellings) return path;
    found = std::move(next);
  }
  return found.size() == 1 ? found.front() : path;
}

bool Snapshot::differs(Snapshot& later, const std::string& path, Comparing comparing) {
  if (status(path).kind == FileKind::Missing) {
    const auto before = find_file(path);
    const auto after = later.find_file(path);
    return later.status(path).kind != FileKind::Missing || (before && after && *before != *after);
  }
  const Result<Digest>* content = digests_.find(path);
  if (content == nullptr || !*content) return status(path) != later.status(path);
  // FAT counts time in steps of two seconds, so a file that had just been written may have been
  // written again without a new time.
  constexpr std::int64_t kCoarsestTick = 2'000'000'000;
  const std::int64_t modified = status(path).modified;
  const bool is_time_telling = modified != 0 && (modified < taken_at_ - kCoarsestTick ||
                                                 modified > later.taken_at_ + kCoarsestTick);
  if (comparing == Comparing::StatusFirst && is_time_telling && status(path) == later.status(path))
    return false;
  const Result<Digest>& now = later.digest(path);
  return !now || *now != **content;
}

Diagnostic Snapshot::unreadable_error(const std::string& path) {
  if (status(path).kind == FileKind::Folder) RETURN_IF_FAILED(files_->list(path));
  Diagnostic absence = not_readable(path.substr(0, kLongestPath), status(path).kind);
  if (status(path).kind != FileKind::Missing || path.size() > kLongestPath) return absence;

  // A folder in the wrong letter case would still be found, so look past it for the missing part.
  std::string folder(path::root(path));
  const std::vector<std::string_view> parts = components(path);
  std::size_t missing = 0;
  for (; missing + 1 < parts.size(); ++missing) {
    ASSIGN_OR_RETURN(std::string inner, find_file(path::join(folder, parts[missing])));
    if (status(inner).kind == FileKind::Missing) break;
    folder = std::move(inner);
  }
  if (parts.empty()) return absence;
  if (missing + 1 < parts.size()) {
    absence.message += fmt::format(": there is no folder '{}'", path::join(folder, parts[missing]));
  } else if (folder != path::folder(path)) {
    absence.message += fmt::format(": there is no file '{}' in '{}'", parts.back(), folder);
  }
  if (const auto& listing = list(folder)) {
    const NameIndex& index = name_indices_.get(folder, [&] { return NameIndex(listing->names); });
    absence.message += suggestion(parts[missing], index.candidates_for(parts[missing]));
  }
  return absence;
}

}  // namespace halation
