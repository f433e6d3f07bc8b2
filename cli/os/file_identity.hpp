// Tells whether a standard stream has been redirected to a given file.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace halation::os {

struct FileIdentity {
  std::uint64_t volume = 0;
  std::uint64_t number = 0;

  bool operator==(const FileIdentity&) const = default;
};

/// These return nothing unless the subject is a regular file.
std::optional<FileIdentity> identity_of(const std::string& path);
std::optional<FileIdentity> identity_of_standard_input();
std::optional<FileIdentity> identity_of_standard_output();

}  // namespace halation::os
