#include "cli/selection.hpp"

#include <algorithm>

#include "core/files/path.hpp"
#include "loader/batch/search.hpp"

namespace halation::cli {
namespace {

// `*` stands for any text, slashes too, and `?` for one byte. Windows has no `fnmatch`.
bool matches(std::string_view glob, std::string_view text) {
  std::size_t at = 0;
  std::optional<std::size_t> after_star;
  std::size_t retry = 0;
  for (std::size_t read = 0; read < text.size();) {
    if (at < glob.size() && glob[at] == '*') {
      after_star = ++at;
      retry = read;
    } else if (at < glob.size() && (glob[at] == '?' || glob[at] == text[read])) {
      ++at;
      ++read;
    } else if (after_star) {
      at = *after_star;
      read = ++retry;
    } else {
      return false;
    }
  }
  return glob.find_first_not_of('*', at) == std::string_view::npos;
}

// A `**/` stands for any folders, or for none.
bool covers(const std::string& glob, const std::string& name) {
  const std::size_t deep = glob.find("/**/");
  if (deep == std::string::npos) return matches(glob, name) || matches(glob + "/*", name);
  return covers(std::string(glob).erase(deep, 3), name) ||
         covers(std::string(glob).erase(deep + 1, 1), name);
}

bool is_excluded(const FileSystem& files, const std::string& written, const std::string& folder,
                 const std::string& file) {
  const std::string glob = path::normalize(written);
  const std::string whole = path::normalize(files.absolute(file));
  const std::string below = file == folder
                                ? std::string(path::name(file))
                                : path::relative(path::normalize(files.absolute(folder)), whole);
  return covers("*/" + glob, "/" + below) || covers(path::normalize(files.absolute(glob)), whole);
}

}  // namespace

void Selection::declare(Arguments& arguments, const char* paths_help) {
  arguments.add("paths", "PATH", paths, paths_help);
  arguments.add("--exclude", "GLOB", excluded,
                "Leave out the files and folders that match, such as 'test' or '*-old.slangp'");
}

std::vector<std::string> Selection::find(const FileSystem& files,
                                         std::string_view extension) const {
  std::vector<std::string> found = loader::find_presets(files, paths, extension);
  if (excluded.empty()) return found;
  std::erase_if(found, [&](const std::string& file) {
    // The search puts each file's path together from the path under which it found the file.
    const auto folder = std::ranges::find_if(paths, [&](const std::string& each) {
      return file == each || file.starts_with(path::name(each).empty() ? each : each + "/");
    });
    return std::ranges::any_of(
        excluded, [&](const std::string& glob) { return is_excluded(files, glob, *folder, file); });
  });
  return found;
}

}  // namespace halation::cli
