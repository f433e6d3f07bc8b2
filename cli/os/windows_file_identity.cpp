#include "cli/os/file_identity.hpp"
#include "core/os/windows/paths.hpp"

namespace halation::os {
namespace {

std::optional<FileIdentity> identity_of_handle(HANDLE file) {
  BY_HANDLE_FILE_INFORMATION info{};
  if (GetFileType(file) != FILE_TYPE_DISK || !GetFileInformationByHandle(file, &info))
    return std::nullopt;
  return FileIdentity{info.dwVolumeSerialNumber,
                      std::uint64_t{info.nFileIndexHigh} << 32 | info.nFileIndexLow};
}

}  // namespace

std::optional<FileIdentity> identity_of(const std::string& path) {
  const FileHandle file(extended_path(path), 0);
  return file ? identity_of_handle(file.get()) : std::nullopt;
}

std::optional<FileIdentity> identity_of_standard_input() {
  return identity_of_handle(GetStdHandle(STD_INPUT_HANDLE));
}

std::optional<FileIdentity> identity_of_standard_output() {
  return identity_of_handle(GetStdHandle(STD_OUTPUT_HANDLE));
}

}  // namespace halation::os
