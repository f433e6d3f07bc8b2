#pragma once

#include <string>
#include <vector>

#include "core/errors.hpp"
#include "halation/image.hpp"

namespace halation::bench {

/// Each benchmark program defines this. `words` is its command line, from the program's own name.
Result<> run(const std::vector<std::string>& words);

inline Size size_from(const std::string& width, const std::string& height) {
  return {static_cast<std::uint32_t>(std::stoul(width)),
          static_cast<std::uint32_t>(std::stoul(height))};
}

}  // namespace halation::bench
