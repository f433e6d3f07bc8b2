#include "cli/render/protected_files.hpp"

#include "core/errors.hpp"
#include "core/os/os.hpp"
#include "loader/dependencies.hpp"

namespace halation::cli {

ProtectedFiles::ProtectedFiles(const Preset& preset, std::span<const std::string> pictures)
    : preset_(preset) {
  for (const std::string& picture : pictures) pictures_.insert(os::canonical_path(picture));
}

Result<> ProtectedFiles::check(const std::string& path) const {
  if (os::native_files()->status(path).kind == FileKind::Missing) return {};
  if (loader::depends_on(preset_, path))
    return in_file(path,
                   error(Code::CannotSave, "this would overwrite one of the preset's own files"));
  if (pictures_.contains(os::canonical_path(path)))
    return in_file(path, error(Code::CannotSave, "this would overwrite a picture of the input"));
  return {};
}

}  // namespace halation::cli
