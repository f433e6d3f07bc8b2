#pragma once

#include <map>

#include "halation/file_system.hpp"

namespace halation::test {

/// The parts of an input, which "\n@@" separates.
std::vector<std::string_view> parts_of(std::string_view input);

/// Files in one input. Its first part is "/`first_name`"; each other starts with a line that names
/// it.
class MemoryFiles final : public FileSystem {
 public:
  MemoryFiles(std::string_view first_name, std::string_view input);

  FileStatus status(const std::string& path) const override;
  Result<std::string> read(const std::string& path) const override { return files.at(path); }
  Result<std::vector<std::string>> list(const std::string& folder) const override;

  std::map<std::string, std::string> files;
};

}  // namespace halation::test
