#include "loader/batch/search.hpp"

#include <algorithm>
#include <set>

#include "core/files/path.hpp"

namespace halation::loader {
namespace {

constexpr int kDeepestFolder = 64;

// `seen` holds real paths, since links may form a loop.
void search(const FileSystem& files, const std::string& folder, std::string_view extension,
            std::set<std::string>& seen, int depth, std::vector<std::string>& found) {
  if (depth > kDeepestFolder || !seen.insert(files.canonical(folder)).second) return;
  auto names = files.list(folder);
  // A folder that cannot be listed may hold presets, so it is reported like a broken preset.
  if (!names) return found.push_back(folder);
  std::ranges::sort(*names);
  for (const std::string& name : *names) {
    const std::string path = folder + (path::name(folder).empty() ? "" : "/") + name;
    // Hidden files are skipped, since macOS adds a "._" file beside each file that it zips.
    if (name.starts_with('.')) continue;
    const FileKind kind = files.status(path).kind;
    if (kind == FileKind::Folder) {
      search(files, path, extension, seen, depth + 1, found);
    } else if (kind == FileKind::Unreachable || path::extension(name) == extension) {
      found.push_back(path);
    }
  }
}

}  // namespace

std::vector<std::string> find_presets(const FileSystem& files,
                                      const std::vector<std::string>& paths,
                                      std::string_view extension) {
  std::vector<std::string> found;
  std::set<std::string> seen;
  for (const std::string& path : paths) {
    if (files.status(path).kind == FileKind::Folder) {
      search(files, path, extension, seen, 0, found);
    } else {
      found.push_back(path);
    }
  }
  return found;
}

std::string common_folder(const FileSystem& files, const std::vector<std::string>& paths) {
  std::optional<std::string> common;
  for (const std::string& each : paths) {
    std::string folder = path::normalize(files.absolute(each));
    if (files.status(folder).kind != FileKind::Folder) folder = path::folder(folder);
    if (!common) common = folder;
    while (!path::is_within(*common, folder) && path::folder(*common) != *common)
      common = std::string(path::folder(*common));
  }
  return common.value_or("");
}

}  // namespace halation::loader
