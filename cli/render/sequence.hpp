#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace halation::cli {

/// A path whose name has a place for a number, as in "frame%d.png" or "frame%04d.png".
struct Sequence {
  static std::optional<Sequence> parse(const std::string& path);

  std::string path_of(std::uint64_t number) const;
  /// Returns the number in a file's name, however it is padded, if the rest of the name fits.
  std::optional<std::uint64_t> number_in(std::string_view name) const;
  /// Returns whether the file that has this name in the sequence's folder belongs to it.
  bool holds(std::string_view name) const;

  std::string before;
  std::size_t digits = 1;
  std::string after;
};

}  // namespace halation::cli
