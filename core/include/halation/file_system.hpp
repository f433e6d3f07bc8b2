// The interface through which presets, shaders and textures are read.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "halation/result.hpp"

namespace halation {

enum class FileKind {
  Missing,
  Regular,
  Folder,
  Special,      ///< A pipe, a socket or a device.
  Forbidden,    ///< Outside the folders that the host allows.
  Unreachable,  ///< The status is unknown, for example for lack of permission.
};

struct FileStatus {
  FileKind kind = FileKind::Missing;
  std::uint64_t size = 0;
  std::int64_t modified = 0;  ///< Any number that changes when the file does; 0 if unknown.

  bool operator==(const FileStatus&) const = default;
};

/// Derive from this to serve files from an archive or an app's assets. Paths are UTF-8 with `/`
/// between components. Calls come from several threads at once.
class HALATION_CXX_API FileSystem {
 public:
  virtual ~FileSystem() = default;

  virtual FileStatus status(const std::string& path) const = 0;

  /// Returns the contents of a file that `status` has reported as Regular.
  virtual Result<std::string> read(const std::string& path) const = 0;

  /// Returns the names in a folder. Without an override, paths must match in letter case.
  virtual Result<std::vector<std::string>> list(const std::string& /*folder*/) const { return {}; }

  /// Returns a form of `path` that does not depend on the working folder.
  virtual std::string absolute(const std::string& path) const { return path; }

  /// Returns `path` with symbolic links resolved, or an empty string if that fails.
  virtual std::string canonical(const std::string& path) const { return path; }
};

}  // namespace halation
