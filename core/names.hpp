// Tables that give an enumeration's values their names.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace halation {

template <class T>
struct Named {
  T value;
  std::string_view name;
};

/// The first name of `value`; empty if it has none.
template <class T, std::size_t N>
constexpr std::string_view name_of(const Named<T> (&table)[N], T value) {
  for (const Named<T>& row : table) {
    if (row.value == value) return row.name;
  }
  return {};
}

template <class T, std::size_t N>
constexpr std::optional<T> value_of(const Named<T> (&table)[N], std::string_view name) {
  for (const Named<T>& row : table) {
    if (row.name == name) return row.value;
  }
  return std::nullopt;
}

/// The `name` of each row of any table.
template <class Table>
std::vector<std::string> names_in(const Table& table) {
  std::vector<std::string> names;
  names.reserve(std::size(table));
  for (const auto& row : table) names.emplace_back(row.name);
  return names;
}

}  // namespace halation
