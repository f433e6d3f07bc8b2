#pragma once

#include <cstdint>
#include <string>

namespace halation {

/// What the writable cache folder holds.
struct CacheUsage {
  std::string folder{};
  std::uint64_t entries = 0;
  std::uint64_t bytes = 0;
  std::uint64_t capacity = 0;
  std::uint64_t damaged = 0;  ///< Found, and removed, by a verification.
};

}  // namespace halation
