#pragma once

#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace halation::cli {

/// Returns for each of `items` the index of the one in `others` that has the same name.
template <class Item, class NameOf>
std::vector<std::optional<std::size_t>> match_by_name(const std::vector<Item>& items,
                                                      const std::vector<Item>& others,
                                                      NameOf name_of) {
  std::unordered_map<std::string_view, std::size_t> indices;
  for (std::size_t i = 0; i < others.size(); ++i) indices.emplace(name_of(others[i]), i);
  std::vector<std::optional<std::size_t>> matches;
  for (const Item& item : items) {
    const auto found = indices.find(name_of(item));
    matches.push_back(found == indices.end() ? std::nullopt : std::optional(found->second));
  }
  return matches;
}

}  // namespace halation::cli
