#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace halation {

/// A 128-bit XXH3 hash. It tells contents apart; it is no defence against forgery.
struct Digest {
  std::uint64_t high = 0;
  std::uint64_t low = 0;

  static Digest of(std::string_view bytes);
  std::string hex() const;

  auto operator<=>(const Digest&) const = default;
};

}  // namespace halation

template <>
struct std::hash<halation::Digest> {
  std::size_t operator()(const halation::Digest& digest) const noexcept { return digest.low; }
};
