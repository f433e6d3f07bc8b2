// Which files went into a preset, and whether they still stand as they did.
#include <algorithm>

#include "core/os/os.hpp"
#include "loader/open/shader_set.hpp"

namespace halation {

std::vector<std::string> dependencies(const Preset& preset) {
  if (!preset.origin) return {};
  std::vector<std::string> paths = preset.origin->preset_paths;
  if (const auto& shaders = preset.origin->shaders)
    paths.insert(paths.end(), shaders->paths.begin(), shaders->paths.end());
  std::ranges::sort(paths);
  paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
  return paths;
}

bool depends_on(const Preset& preset, const std::string& path) {
  const auto files = os::native_files();
  const FileStatus status = files->status(path);
  return status.kind == FileKind::Regular &&
         std::ranges::any_of(dependencies(preset), [&](const std::string& each) {
           return files->status(each) == status && files->canonical(each) == files->canonical(path);
         });
}

bool has_changed(const Preset& preset) {
  if (!preset.origin || !preset.origin->sources) return false;
  Snapshot& then = preset.origin->sources->files;
  Snapshot now(then.files());
  return std::ranges::any_of(dependencies(preset),
                             [&](const std::string& path) { return then.differs(now, path); });
}

}  // namespace halation
