#pragma once

#include <span>
#include <string>
#include <vector>

namespace halation {

/// Finds the names that a misspelt name may stand for, without comparing it with each of them. A
/// typo leaves most of a name's start or most of its end intact, so the candidates are the name's
/// neighbours when all are sorted from the front, and from the back.
class NameIndex {
 public:
  explicit NameIndex(std::span<const std::string> names);

  /// Returns a bounded number of candidates, sorted. From a short list it returns every name.
  std::vector<std::string> candidates_for(std::string_view name) const;

 private:
  using Entry = std::pair<std::string, std::string>;  // A sort key, and its name.

  std::vector<Entry> by_start_;
  std::vector<Entry> by_end_;
};

}  // namespace halation
