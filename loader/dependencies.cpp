// Says which files went into a preset, and whether they have changed.
#include "loader/dependencies.hpp"

#include <algorithm>

#include "core/os/os.hpp"
#include "loader/origin.hpp"

namespace halation {

std::vector<std::string> dependencies(const Preset& preset) {
  if (!preset.origin) return {};
  std::vector<std::string> paths = preset.origin->paths();
  std::ranges::sort(paths);
  paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
  return paths;
}

bool has_changed(const Preset& preset) {
  return preset.origin && preset.origin->has_changed(Comparing::Contents);
}

bool loader::depends_on(const Preset& preset, const std::string& path) {
  const auto files = os::native_files();
  const FileStatus status = files->status(path);
  return status.kind == FileKind::Regular &&
         std::ranges::any_of(dependencies(preset), [&](const std::string& each) {
           return files->status(each) == status && files->canonical(each) == files->canonical(path);
         });
}

}  // namespace halation
