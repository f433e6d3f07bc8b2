// Where presets, shaders and textures come from.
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
  Unreachable,  ///< The system cannot tell, as in a folder that may not be entered.
};

struct FileStatus {
  FileKind kind = FileKind::Missing;
  std::uint64_t size = 0;
  std::int64_t modified = 0;  ///< Any number that changes with the file; 0 if there is none.

  bool operator==(const FileStatus&) const = default;
};

/// Derive from this to serve files from an archive or an app's assets. Paths are UTF-8 with `/`
/// between components. Calls come from several threads at once.
class HALATION_CXX_API FileSystem {
 public:
  virtual ~FileSystem() = default;

  virtual FileStatus status(const std::string& path) const = 0;

  /// The whole of a file that `status` has called Regular.
  virtual Result<std::string> read(const std::string& path) const = 0;

  /// The names in a folder. Without them, paths must match in letter case.
  virtual Result<std::vector<std::string>> list(const std::string& /*folder*/) const { return {}; }

  /// A form of `path` that does not depend on the working folder.
  virtual std::string absolute(const std::string& path) const { return path; }

  /// `path` with symbolic links followed, or an empty string if it is not known where they lead.
  virtual std::string canonical(const std::string& path) const { return path; }
};

}  // namespace halation
