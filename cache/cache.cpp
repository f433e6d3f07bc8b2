#include "cache/cache.hpp"

#include <algorithm>

#include "core/bytes.hpp"
#include "core/errors.hpp"
#include "core/files/path.hpp"
#include "core/limits.hpp"
#include "core/os/os.hpp"
#include "core/text.hpp"

namespace halation {
namespace {

// An entry is its payload and then a seal: a hash of the payload and of the file's own name.
constexpr std::string_view kExtension = ".halation-cache";
constexpr std::size_t kKeyDigits = 32;
constexpr std::size_t kSealBytes = 16;
constexpr std::int64_t kHour = std::int64_t{3600} * 1'000'000'000;

std::string entry_path(const std::string& folder, const Digest& key) {
  return fmt::format("{}/{}{}", folder, key.hex(), kExtension);
}

std::string seal(std::string_view path, std::string_view payload) {
  return to_bytes(digest_of(path::name(path), Digest::of(payload)));
}

bool unseal(std::string_view path, std::string& bytes) {
  if (bytes.size() < kSealBytes) return false;
  const std::size_t size = bytes.size() - kSealBytes;
  if (!bytes.ends_with(seal(path, std::string_view(bytes).substr(0, size)))) return false;
  bytes.resize(size);
  return true;
}

std::int64_t age_of(const FileStatus& status) {
  return os::nanoseconds_since_1970() - std::max<std::int64_t>(status.modified, 0);
}

}  // namespace

Cache::Cache(std::string folder, const std::vector<std::string>& system_folders,
             std::uint64_t capacity, Warn warn)
    : files_(os::native_files()),
      folder_(std::move(folder)),
      capacity_(capacity),
      warn_(std::move(warn)) {
  if (is_writable()) layers_.push_back(folder_ = files_->absolute(folder_));
  for (const std::string& each : system_folders) {
    if (files_->status(each).kind == FileKind::Folder) layers_.push_back(files_->absolute(each));
  }
}

std::optional<std::string> Cache::get(const Digest& key) {
  for (const std::string& layer : layers_) {
    const std::string path = entry_path(layer, key);
    auto entry = os::read_if_present(path, limits::kPackBytes);
    if (!entry) continue;
    const bool is_ours = layer == folder_;
    if (unseal(path, entry->bytes)) {
      // The time orders eviction and nothing else, so it can be coarse.
      if (is_ours && age_of(entry->status) > kHour) os::touch(path);
      return std::move(entry->bytes);
    }
    ++damaged_;
    if (is_ours) os::remove_file(path);
  }
  return std::nullopt;
}

bool Cache::seems_to_have(const Digest& key) const {
  return std::ranges::any_of(layers_, [&](const std::string& layer) {
    return files_->status(entry_path(layer, key)).kind == FileKind::Regular;
  });
}

void Cache::put(const Digest& key, std::string_view bytes) {
  if (!is_writable() || bytes.size() + kSealBytes > capacity_) return;
  const std::string path = entry_path(folder_, key);
  // Not durable: what a power cut tears, the seal finds.
  const auto written = os::write_atomically(path, std::string(bytes) + seal(path, bytes), false);
  if (written) {
    written_since_trim_ += bytes.size() + kSealBytes;
  } else if (!has_warned_.exchange(true)) {
    warn_(warning("cache-unwritable", "results are not being cached: {}", written.error().message));
  }
}

void Cache::trim() {
  const std::uint64_t written = written_since_trim_;
  if (written == 0) return;
  // Counting takes a look at every file, so trust the last count while it leaves room. Other
  // processes write too, hence the second bound.
  if (!has_counted_ || known_bytes_ + written > capacity_ || written > capacity_ / 16) trim_now();
}

void Cache::trim_in_background() {
  constexpr std::size_t kStackBytes = limits::kMebibyte;
  const std::lock_guard lock(trimmer_mutex_);
  if (written_since_trim_ == 0 || is_trimming_.exchange(true)) return;
  trimmer_ = os::Thread::start(kStackBytes, [this] {
    (void)catching([&] {
      trim();
      return Result<>();
    });
    is_trimming_ = false;
  });
  if (!trimmer_) is_trimming_ = false;
}

void Cache::trim_now() {
  written_since_trim_ = 0;
  auto listed = own_files();
  if (!listed) return;
  std::vector<StoredFile>& stored = *listed;
  std::ranges::sort(stored, {}, [](const StoredFile& file) { return file.status.modified; });
  std::uint64_t bytes = 0;
  for (const StoredFile& file : stored) bytes += file.status.size;
  const std::uint64_t goal = bytes > capacity_ ? capacity_ / 10 * 9 : capacity_;
  for (const StoredFile& file : stored) {
    // A young unfinished file is another process at work; an old one was left by a killed process.
    const bool must_go = file.is_finished ? bytes > goal : age_of(file.status) > kHour;
    if (must_go && os::remove_file(file.path)) bytes -= file.status.size;
  }
  known_bytes_ = bytes;
  has_counted_ = true;
}

Result<std::vector<Cache::StoredFile>> Cache::own_files() const {
  std::vector<StoredFile> stored;
  if (!is_writable() || files_->status(folder_).kind == FileKind::Missing) return stored;
  ASSIGN_OR_RETURN(const auto names, files_->list(folder_));
  for (const std::string& name : names) {
    if (name.find_first_not_of("0123456789abcdef") != kKeyDigits) continue;
    std::string_view rest = std::string_view(name).substr(kKeyDigits);
    if (!consume(rest, kExtension)) continue;
    const bool is_finished = rest.empty();
    if (!is_finished && !(consume(rest, os::kUnfinishedMark) && parse_index(rest))) continue;
    const std::string path = folder_ + "/" + name;
    const FileStatus status = files_->status(path);
    if (status.kind == FileKind::Regular) stored.push_back({path, status, is_finished});
  }
  return stored;
}

Result<CacheUsage> Cache::usage() const {
  CacheUsage usage{.folder = folder_, .capacity = capacity_};
  ASSIGN_OR_RETURN(const auto stored, own_files());
  for (const StoredFile& file : stored) {
    usage.entries += file.is_finished ? 1 : 0;
    usage.bytes += file.status.size;
  }
  return usage;
}

Result<CacheUsage> Cache::verify() {
  std::uint64_t damaged = 0;
  ASSIGN_OR_RETURN(const auto stored, own_files());
  for (const StoredFile& file : stored) {
    if (!file.is_finished) continue;
    auto entry = os::read_if_present(file.path, limits::kPackBytes);
    if (!entry || unseal(file.path, entry->bytes)) continue;
    os::remove_file(file.path);
    ++damaged;
  }
  ASSIGN_OR_RETURN(CacheUsage after, usage());
  after.damaged = damaged;
  return after;
}

Result<> Cache::clear() {
  ASSIGN_OR_RETURN(const auto stored, own_files());
  for (const StoredFile& file : stored) {
    if (os::remove_file(file.path) || files_->status(file.path).kind == FileKind::Missing) continue;
    return error("io-error", "cannot remove '{}'", file.path);
  }
  return {};
}

}  // namespace halation
