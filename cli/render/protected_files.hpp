#pragma once

#include <set>
#include <span>

#include "halation/preset.hpp"

namespace halation::cli {

/// The files that `render` reads, and so must not write.
class ProtectedFiles {
 public:
  /// `preset` must outlive this.
  ProtectedFiles(const Preset& preset, std::span<const std::string> pictures);

  /// Fails if `path` is one of them.
  Result<> check(const std::string& path) const;

 private:
  const Preset& preset_;
  std::set<std::string> pictures_;
};

}  // namespace halation::cli
