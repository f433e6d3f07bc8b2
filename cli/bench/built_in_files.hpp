#pragma once

#include <map>

#include "halation/file_system.hpp"

namespace halation::cli {

/// Serves the example preset, and any other files that it is given, from memory.
class BuiltInFiles final : public FileSystem {
 public:
  static constexpr const char* kExample = "/example/crt.slangp";

  explicit BuiltInFiles(std::map<std::string, std::string> files = {});

  FileStatus status(const std::string& path) const override;
  Result<std::string> read(const std::string& path) const override { return files_.at(path); }

 private:
  std::map<std::string, std::string> files_;
};

}  // namespace halation::cli
