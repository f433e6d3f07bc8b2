#include "cache/cache.hpp"

#include <chrono>
#include <filesystem>

#include "tests/support/sandbox.hpp"

namespace halation::test {
namespace {

namespace fs = std::filesystem;
using cache::Cache;

TEST_CASE("Eviction takes the least recently used, and only our own files", "[cache]") {
  const Sandbox box;
  const std::vector<std::string> foreign{"c/" + repeated("0", 32) + ".txt",
                                         "c/notes.halation-cache",
                                         "c/sub/" + repeated("0", 32) + ".halation-cache"};
  for (const std::string& name : foreign) box.write(name, repeated("mine", 1000));
  Cache cache(cache::folder_storage(box.path("c")), {}, 3500, {}, nullptr);
  const auto age = [&](const std::string& name, int days) {
    fs::last_write_time(box.path(name), fs::file_time_type::clock::now() - std::chrono::days(days));
  };
  const std::string abandoned = "c/" + repeated("f", 32) + ".halation-cache.unfinished-123";
  box.write(abandoned, "");
  age(abandoned, 1);
  for (std::uint64_t key = 1; key <= 3; ++key) {
    cache.put({0, key}, std::string(1000, 'x'));
    age("c/" + Digest{0, key}.hex() + ".halation-cache", static_cast<int>(10 - key));
  }
  CHECK(cache.get({0, 1}));
  cache.put({0, 4}, std::string(1000, 'x'));
  cache.trim();
  CHECK(must(cache.usage()).entries == 3);
  CHECK_FALSE(cache.get({0, 2}));
  CHECK_FALSE(box.exists(abandoned));
  must(cache.clear());
  CHECK(box.files("c") == foreign);
}

class MemoryStorage final : public cache::Storage {
 public:
  explicit MemoryStorage(std::map<std::string, std::string>& entries) : entries_(entries) {}

  const std::string& location() const override { return location_; }
  bool contains(const std::string& name) const override { return entries_.contains(name); }
  std::optional<Content> read(const std::string& name) const override {
    return contains(name) ? std::optional(Content{entries_.at(name)}) : std::nullopt;
  }
  Result<std::vector<Item>> list() const override {
    std::vector<Item> items;
    for (const auto& [name, bytes] : entries_) items.push_back({name, bytes.size()});
    return items;
  }
  Result<> write(const std::string& name, std::string_view bytes) override {
    entries_[name] = bytes;
    return {};
  }
  void mark_used(const std::string& /*name*/) override {}
  bool remove(const std::string& name) override {
    entries_.erase(name);
    return true;
  }

 private:
  std::map<std::string, std::string>& entries_;
  std::string location_ = "memory";
};

TEST_CASE("A cache needs no disk, and finds damage in any storage", "[cache]") {
  std::map<std::string, std::string> entries;
  Cache cache(std::make_unique<MemoryStorage>(entries), {}, 1000, {}, nullptr);
  cache.put({0, 1}, "one");
  cache.put({0, 2}, "two");
  cache.put({0, 3}, "three");
  entries.at(cache::entry_name({0, 2}))[0] = 'T';
  CHECK(cache.get({0, 1}) == "one");
  CHECK(must(cache.verify()).damaged == 1);
  CHECK(must(cache.prune({{0, 3}})).pruned == 1);
  CHECK(entries.size() == 1);
  CHECK(cache.get({0, 3}) == "three");
}

}  // namespace
}  // namespace halation::test
