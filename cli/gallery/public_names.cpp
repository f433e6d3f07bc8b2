#include "cli/gallery/public_names.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include "core/files/path.hpp"
#include "core/os/os.hpp"
#include "core/text.hpp"

namespace halation::cli {
namespace {

std::vector<std::string> folders_above(std::string_view path) {
  std::vector<std::string> folders;
  while (path != path::folder(path)) folders.emplace_back(path = path::folder(path));
  return folders;
}

}  // namespace

PublicNames::PublicNames(const FileSystem& files, const std::vector<std::string>& given_paths)
    : files_(files) {
  std::set<std::string> given;
  for (const std::string& each : given_paths) {
    const std::string whole = path::normalize(files.absolute(each));
    const bool is_folder = files.status(whole).kind == FileKind::Folder;
    given.insert(is_folder ? whole : std::string(path::folder(whole)));
  }
  std::vector<std::string> tops;
  std::ranges::copy_if(given, std::back_inserter(tops), [&](const std::string& folder) {
    return std::ranges::none_of(folders_above(folder),
                                [&](const std::string& above) { return given.contains(above); });
  });
  title_ = tops.size() == 1 ? path::name(tops.front()) : "Presets";

  std::map<std::string_view, int> uses;
  private_folders_.insert(path::normalize(os::home_folder()));
  for (const std::string& top : tops) {
    std::string label(tops.size() == 1 ? "" : path::name(top));
    if (const int use = ++uses[path::name(top)]; use > 1) label += " (" + std::to_string(use) + ")";
    for (const std::string& spelling : {top, files.canonical(top)}) {
      if (spelling.empty()) continue;
      labels_.emplace(spelling, label);
      for (std::string& folder : folders_above(spelling))
        private_folders_.insert(std::move(folder));
    }
  }
}

std::string PublicNames::name_of(const std::string& path) const {
  const std::string whole = path::normalize(files_.absolute(path));
  for (std::string_view folder = whole;; folder = path::folder(folder)) {
    if (const auto top = labels_.find(folder); top != labels_.end()) {
      const std::string name = path::join(top->second, path::relative(folder, whole));
      return name.empty() ? "." : name;
    }
    if (folder == path::folder(folder)) break;
  }
  return private_folders_.contains(whole) ? "..." : ".../" + std::string(path::name(whole));
}

// A path ends at a quote or at a colon, unless that is part of a folder's or a file's name.
std::size_t PublicNames::path_length(std::string_view text) const {
  std::size_t end = path::root(text).size();
  for (std::size_t slash = text.find('/', end); slash != std::string_view::npos;
       slash = text.find('/', slash + 1)) {
    if (files_.status(std::string(text.substr(0, slash))).kind != FileKind::Folder) break;
    end = slash;
  }
  for (; end < text.size(); ++end) {
    const char next = end + 1 < text.size() ? text[end + 1] : ' ';
    if (text[end] == '\'' && !is_word_character(next)) break;
    if (text[end] == ':' && (next == ' ' || is_digit(next))) break;
  }
  return end;
}

std::string PublicNames::without_folders(std::string_view message) const {
  std::string text;
  while (!message.empty()) {
    const bool starts_word = text.empty() || text.back() == ' ' || text.back() == '\'';
    const std::size_t length = starts_word && path::is_absolute(message) ? path_length(message) : 0;
    // GLSL's operators `/` and `/=` are no paths.
    const bool is_path = length > 1 && message[1] != ' ' && message[1] != '=';
    text += is_path ? name_of(std::string(message.substr(0, length))) : std::string(1, message[0]);
    message.remove_prefix(is_path ? length : 1);
  }
  return text;
}

}  // namespace halation::cli
