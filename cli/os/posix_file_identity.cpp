#include <sys/stat.h>
#include <unistd.h>

#include "cli/os/file_identity.hpp"

namespace halation::os {
namespace {

std::optional<FileIdentity> identity_in(const struct stat& info) {
  if (!S_ISREG(info.st_mode)) return std::nullopt;
  return FileIdentity{static_cast<std::uint64_t>(info.st_dev), info.st_ino};
}

std::optional<FileIdentity> identity_of_descriptor(int descriptor) {
  struct stat info{};
  return ::fstat(descriptor, &info) == 0 ? identity_in(info) : std::nullopt;
}

}  // namespace

std::optional<FileIdentity> identity_of(const std::string& path) {
  struct stat info{};
  return ::stat(path.c_str(), &info) == 0 ? identity_in(info) : std::nullopt;
}

std::optional<FileIdentity> identity_of_standard_input() {
  return identity_of_descriptor(STDIN_FILENO);
}

std::optional<FileIdentity> identity_of_standard_output() {
  return identity_of_descriptor(STDOUT_FILENO);
}

}  // namespace halation::os
