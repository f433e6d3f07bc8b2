#include "cli/render/protected_files.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/os/os.hpp"
#include "halation/context.hpp"
#include "loader/dependencies.hpp"

namespace halation::cli {

ProtectedFiles::ProtectedFiles(const Preset& preset, std::span<const std::string> pictures,
                               std::optional<os::FileIdentity> piped)
    : preset_(preset), piped_(piped) {
  for (const std::string& picture : pictures) pictures_.insert(os::canonical_path(picture));
}

Result<> ProtectedFiles::check(const std::string& path) const {
  if (os::native_files()->status(path).kind == FileKind::Missing) return {};
  if (loader::depends_on(preset_, path))
    return in_file(path,
                   error(Code::CannotSave, "this would overwrite one of the preset's own files"));
  if (pictures_.contains(os::canonical_path(path)) || (piped_ && piped_ == os::identity_of(path)))
    return in_file(path, error(Code::CannotSave, "this would overwrite a picture of the input"));
  return {};
}

Result<> ProtectedFiles::check_standard_output() const {
  const auto output = os::identity_of_standard_output();
  const auto is_output = [&](const std::string& path) { return os::identity_of(path) == output; };
  if (output && (output == piped_ || std::ranges::any_of(pictures_, is_output) ||
                 std::ranges::any_of(dependencies(preset_), is_output)))
    return error(Code::CannotSave, "standard output goes to a file that is being read");
  return {};
}

}  // namespace halation::cli
