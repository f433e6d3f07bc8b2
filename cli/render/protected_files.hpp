#pragma once

#include <set>
#include <span>

#include "cli/os/file_identity.hpp"
#include "halation/preset.hpp"

namespace halation::cli {

/// The files that `render` reads, and so must not write.
class ProtectedFiles {
 public:
  /// `preset` must outlive this. `piped` is the file that standard input reads, if it is an input.
  ProtectedFiles(const Preset& preset, std::span<const std::string> pictures,
                 std::optional<os::FileIdentity> piped = {});

  /// Fails if `path` is one of them.
  Result<> check(const std::string& path) const;
  /// Fails if standard output has been redirected to one of them.
  Result<> check_standard_output() const;

 private:
  const Preset& preset_;
  std::set<std::string> pictures_;
  std::optional<os::FileIdentity> piped_;
};

}  // namespace halation::cli
