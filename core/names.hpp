// Look-ups in tables that name an enumeration's values. A row has a `value` and a `name`.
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

/// Returns the first name of `value`, or an empty one if the table has none.
template <class Row, std::size_t N>
constexpr std::string_view name_of(const Row (&table)[N], decltype(Row::value) value) {
  for (const Row& row : table) {
    if (row.value == value) return row.name;
  }
  return {};
}

template <class Row, std::size_t N>
constexpr std::optional<decltype(Row::value)> value_of(const Row (&table)[N],
                                                       std::string_view name) {
  for (const Row& row : table) {
    if (row.name == name) return row.value;
  }
  return std::nullopt;
}

/// Returns the `name` of each row.
template <class Table>
std::vector<std::string> names_in(const Table& table) {
  std::vector<std::string> names;
  names.reserve(std::size(table));
  for (const auto& row : table) names.emplace_back(row.name);
  return names;
}

}  // namespace halation
