#pragma once

#include <fmt/core.h>

#include <atomic>

#include "core/files/path.hpp"
#include "core/os/os.hpp"

namespace halation::os {

/// Returns a name beside `path` that no other thread or process is about to use.
inline std::string unfinished_path(const std::string& path) {
  static std::atomic<unsigned> count = 0;
  // A name has at most 255 bytes, so a long one leaves no room for the mark and the number.
  constexpr std::size_t kLongestKeptName = 200;
  const std::size_t name_size = path::name(path).size();
  const std::string stem =
      path.substr(0, path.size() - (name_size > kLongestKeptName ? name_size : 0));
  return fmt::format("{}{}{}{}{}", stem, kUnfinishedMark, process_id(), nanoseconds_since_1970(),
                     count++);
}

}  // namespace halation::os
