#include "core/files/name_index.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace halation {
namespace {

constexpr std::ptrdiff_t kNeighboursPerSide = 32;

std::string reversed(std::string text) {
  std::ranges::reverse(text);
  return text;
}

}  // namespace

NameIndex::NameIndex(std::span<const std::string> names) {
  for (const std::string& name : names) {
    by_start_.emplace_back(lower_ascii(name), name);
    by_end_.emplace_back(reversed(lower_ascii(name)), name);
  }
  std::ranges::sort(by_start_);
  std::ranges::sort(by_end_);
}

std::vector<std::string> NameIndex::candidates_for(std::string_view name) const {
  std::vector<std::string> candidates;
  const auto add_neighbours = [&](const std::vector<Entry>& sorted, const std::string& key) {
    const auto place = std::ranges::lower_bound(sorted, key, {}, &Entry::first);
    const auto last = place + std::min(kNeighboursPerSide, sorted.end() - place);
    for (auto entry = place - std::min(kNeighboursPerSide, place - sorted.begin()); entry != last;
         ++entry)
      candidates.push_back(entry->second);
  };
  add_neighbours(by_start_, lower_ascii(name));
  add_neighbours(by_end_, reversed(lower_ascii(name)));
  std::ranges::sort(candidates);
  candidates.erase(std::unique(candidates.begin(), candidates.end()), candidates.end());
  return candidates;
}

}  // namespace halation
