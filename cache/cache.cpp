#include "cache/cache.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "core/bytes.hpp"
#include "core/errors.hpp"

namespace halation::cache {
namespace {

// An entry is its payload followed by a checksum, which covers the entry's name too.
constexpr std::size_t kChecksumBytes = 16;
constexpr std::int64_t kHour = std::int64_t{3600} * 1'000'000'000;

std::string checksum(std::string_view name, std::string_view payload) {
  return to_bytes(digest_of(name, Digest::of(payload)));
}

// Returns whether the checksum at the end of `bytes` is correct, and strips it if so.
bool strip_checksum(std::string_view name, std::string& bytes) {
  if (bytes.size() < kChecksumBytes) return false;
  const std::size_t size = bytes.size() - kChecksumBytes;
  if (!bytes.ends_with(checksum(name, std::string_view(bytes).substr(0, size)))) return false;
  bytes.resize(size);
  return true;
}

// A recent unfinished item is probably still being written. An old one was left by a killed
// process.
bool is_abandoned(const Storage::Item& item) { return !item.is_finished && item.age > kHour; }

Result<std::vector<Storage::Item>> find_damaged(const Storage& storage) {
  ASSIGN_OR_RETURN(std::vector<Storage::Item> items, storage.list());
  std::erase_if(items, [&](const Storage::Item& item) {
    if (!item.is_finished) return true;
    auto content = storage.read(item.name);
    // An entry that cannot be read is damaged, unless another process has just removed it.
    return content ? strip_checksum(item.name, content->bytes) : !storage.contains(item.name);
  });
  return items;
}

void add_up(const std::vector<Storage::Item>& items, auto& usage) {
  for (const Storage::Item& item : items) {
    usage.entries += item.is_finished ? 1 : 0;
    usage.bytes += item.size;
  }
}

}  // namespace

Cache::Cache(std::unique_ptr<Storage> writable, std::vector<std::unique_ptr<Storage>> read_only,
             std::uint64_t capacity, Warn warn, std::shared_ptr<Scheduler> scheduler)
    : layers_(std::move(read_only)),
      writable_(writable.get()),
      capacity_(capacity),
      warn_(std::move(warn)),
      scheduler_(std::move(scheduler)) {
  if (writable) layers_.insert(layers_.begin(), std::move(writable));
}

Cache::~Cache() {
  if (worker_) (void)worker_.wait();
  // The task may have found no thread.
  if (has_worker_)
    (void)catching([&] {
      do_background_work();
      return Result<>();
    });
}

std::optional<std::string> Cache::get(const Digest& key) {
  {
    const std::lock_guard lock(queue_mutex_);
    const auto is_wanted = [&](const auto& entry) { return entry.first == key; };
    const auto queued = std::find_if(queue_.rbegin(), queue_.rend(), is_wanted);
    if (queued != queue_.rend()) return queued->second;
  }
  const std::string name = entry_name(key);
  for (const auto& layer : layers_) {
    auto content = layer->read(name);
    if (!content) continue;
    const bool is_ours = layer.get() == writable_;
    if (strip_checksum(name, content->bytes)) {
      // The age only decides the order of eviction, so it need not be updated on every read.
      if (is_ours && content->age > kHour) layer->mark_used(name);
      return std::move(content->bytes);
    }
    ++damaged_;
    if (is_ours) layer->remove(name);
  }
  return std::nullopt;
}

Cache::Place Cache::find(const Digest& key) const {
  for (const auto& layer : layers_) {
    if (layer->contains(entry_name(key)))
      return layer.get() == writable_ ? Place::Writable : Place::ReadOnly;
  }
  return Place::Nowhere;
}

void Cache::put(const Digest& key, std::string_view bytes) {
  if (!is_writable() || bytes.size() + kChecksumBytes > capacity_) return;
  const std::string name = entry_name(key);
  const Result<> written = writable_->write(name, std::string(bytes) + checksum(name, bytes));
  if (written) {
    written_since_trim_ += bytes.size() + kChecksumBytes;
  } else if (!has_warned_.exchange(true)) {
    warn_(warning(Code::CacheUnwritable, "results are not being cached: {}",
                  written.error().message));
  }
}

void Cache::trim() {
  const std::uint64_t written = written_since_trim_;
  if (written == 0) return;
  // Measuring the cache visits every entry, so the last total is reused while it leaves room. Other
  // processes write too, so it is measured again once we have written a sixteenth of the capacity.
  const std::uint64_t most_between_counts = capacity_ / 16;
  if (!has_counted_ || known_bytes_ + written > capacity_ || written > most_between_counts)
    trim_now();
}

void Cache::put_in_background(const Digest& key, std::string bytes) {
  if (!is_writable()) return;
  {
    const std::lock_guard lock(queue_mutex_);
    queue_.emplace_back(key, std::move(bytes));
  }
  start_background_work();
}

void Cache::trim_in_background() {
  if (written_since_trim_ > 0) start_background_work();
}

void Cache::start_background_work() {
  if (const std::lock_guard lock(queue_mutex_); std::exchange(has_worker_, true)) return;
  const std::lock_guard lock(worker_mutex_);
  worker_ = scheduler_->start(Priority::Idle, [this](const std::atomic<bool>& /*is_cancelled*/) {
    do_background_work();
    return Result<>();
  });
}

// An entry stays in the queue until it is written, so that `get` never misses it.
void Cache::do_background_work() {
  std::unique_lock lock(queue_mutex_);
  do {
    for (; !queue_.empty(); queue_.pop_front()) {
      const auto& [key, bytes] = queue_.front();
      lock.unlock();
      put(key, bytes);
      lock.lock();
    }
    lock.unlock();
    trim();
    lock.lock();
  } while (!queue_.empty());
  has_worker_ = false;
}

void Cache::trim_now() {
  written_since_trim_ = 0;
  auto items = writable_items();
  if (!items) return;
  std::ranges::sort(*items, std::greater{}, &Storage::Item::age);
  std::uint64_t bytes = 0;
  for (const Storage::Item& item : *items) bytes += item.size;
  // Evicting down to 90% of the capacity saves the next few loads from evicting again.
  const std::uint64_t goal = bytes > capacity_ ? capacity_ / 10 * 9 : capacity_;
  for (const Storage::Item& item : *items) {
    const bool must_go = item.is_finished ? bytes > goal : is_abandoned(item);
    if (must_go && writable_->remove(item.name)) bytes -= item.size;
  }
  known_bytes_ = bytes;
  has_counted_ = true;
}

Result<std::vector<Storage::Item>> Cache::writable_items() const {
  return is_writable() ? writable_->list() : std::vector<Storage::Item>{};
}

Result<> Cache::remove(const Storage::Item& item) {
  if (writable_->remove(item.name)) return {};
  return error(Code::IoError, "cannot remove '{}/{}'", writable_->location(), item.name);
}

Result<CacheUsage> Cache::usage() const {
  CacheUsage usage{.folder = is_writable() ? writable_->location() : "", .capacity = capacity_};
  ASSIGN_OR_RETURN(const auto own, writable_items());
  add_up(own, usage);
  for (const auto& layer : layers_) {
    if (layer.get() == writable_) continue;
    SystemCacheUsage& system = usage.system.emplace_back(SystemCacheUsage{layer->location()});
    // Loads can read from a folder that they may not list, so this is only a warning.
    const auto items = layer->list();
    if (items) add_up(*items, system);
    if (!items) warn_(warning(Code::IoError, "{}", items.error().message));
  }
  return usage;
}

Result<CacheUsage> Cache::verify() {
  std::map<std::string, std::uint64_t> counts;
  for (const auto& layer : layers_) {
    ASSIGN_OR_RETURN(const auto damaged, find_damaged(*layer));
    counts[layer->location()] += damaged.size();
    if (layer.get() != writable_) continue;
    for (const Storage::Item& item : damaged) layer->remove(item.name);
  }
  ASSIGN_OR_RETURN(CacheUsage after, usage());
  after.damaged = counts[after.folder];
  for (SystemCacheUsage& system : after.system) system.damaged = counts[system.folder];
  return after;
}

Result<CacheUsage> Cache::prune(const std::set<Digest>& kept) {
  std::set<std::string> kept_names;
  for (const Digest& key : kept) kept_names.insert(entry_name(key));
  std::uint64_t pruned = 0;
  ASSIGN_OR_RETURN(const auto items, writable_items());
  for (const Storage::Item& item : items) {
    if (item.is_finished ? kept_names.contains(item.name) : !is_abandoned(item)) continue;
    RETURN_IF_FAILED(remove(item));
    pruned += item.is_finished ? 1 : 0;
  }
  ASSIGN_OR_RETURN(CacheUsage after, usage());
  after.pruned = pruned;
  return after;
}

Result<> Cache::clear() {
  ASSIGN_OR_RETURN(const auto items, writable_items());
  for (const Storage::Item& item : items) RETURN_IF_FAILED(remove(item));
  return {};
}

}  // namespace halation::cache
