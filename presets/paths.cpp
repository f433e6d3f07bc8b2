#include "presets/paths.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/files/path.hpp"
#include "core/text.hpp"

namespace halation::presets {
namespace {

// Returns the length of each start of `path` that ends with a component named like a pack.
std::vector<std::size_t> ends_of_pack_names(std::string_view path) {
  std::vector<std::size_t> ends;
  for (std::size_t end = 0; end <= path.size(); ++end) {
    const bool ends_component = end == path.size() || path[end] == '/' || path[end] == '\\';
    if (ends_component && path::extension(path.substr(0, end)) == kPackExtension)
      ends.push_back(end);
  }
  return ends;
}

}  // namespace

std::optional<PathInPack> split_at_pack(Snapshot& files, const std::string& path) {
  for (const std::size_t end : ends_of_pack_names(path)) {
    const auto file = files.find_file(path.substr(0, end));
    if (file && files.status(*file).kind == FileKind::Regular)
      return PathInPack{*file, path.substr(std::min(end + 1, path.size()))};
  }
  return std::nullopt;
}

const std::vector<std::string>& wildcard_names() {
  static const std::vector<std::string> names{"CORE",
                                              "GAME",
                                              "CONTENT-DIR",
                                              "PRESET",
                                              "PRESET-DIR",
                                              "VID-DRV",
                                              "VID-DRV-SHADER-EXT",
                                              "VID-DRV-PRESET-EXT",
                                              "CORE-REQ-ROT",
                                              "VID-USER-ROT",
                                              "VID-FINAL-ROT",
                                              "SCREEN-ORIENT",
                                              "VID-ALLOW-CORE-ROT",
                                              "VIEW-ASPECT-ORIENT",
                                              "CORE-ASPECT-ORIENT"};
  return names;
}

Diagnostic wrong_case_warning(std::string_view written) {
  return warning(Code::WindowsOnlyPath,
                 "'{}' differs from the file's real path in letter case or encoding; RetroArch "
                 "finds it only on Windows",
                 written);
}

std::string PathResolver::substitute(std::string_view written, const std::string& holder) const {
  const auto value_of = [&](std::string_view name) -> std::optional<std::string_view> {
    const auto given = options_.wildcards.find(std::string(name));
    if (given != options_.wildcards.end()) return given->second;
    if (name == "PRESET") return path::stem(holder);
    if (name == "PRESET-DIR") return path::name(path::folder(holder));
    if (name == "VID-DRV-SHADER-EXT") return "slang";
    if (name == "VID-DRV-PRESET-EXT") return "slangp";
    return std::nullopt;
  };
  // Substitute in one pass from the left, so that a `$` in a game's name is not expanded again.
  std::string result;
  while (!written.empty()) {
    const std::size_t close = written.front() == '$' ? written.find('$', 1) : std::string::npos;
    const auto value =
        close == std::string::npos ? std::nullopt : value_of(written.substr(1, close - 1));
    result += value.value_or(written.substr(0, 1));
    written.remove_prefix(value ? close + 1 : 1);
  }
  return result;
}

Result<std::string> PathResolver::anchor(std::string path, const std::string& holder) const {
  std::ranges::replace(path, '\\', '/');
  const bool from_root = path.starts_with(":/");
  if (!from_root && !path.starts_with("~/")) {
    std::string whole = path::join(path::folder(holder), path);
    RETURN_IF_FAILED(files_.check_named_by(holder, whole));
    return whole;
  }
  const std::string& base = from_root ? options_.root : options_.home;
  if (base.empty()) {
    return error(Code::NoRoot, "'{}' starts at the {}", path,
                 from_root ? "application's folder; name that folder with --root or the "
                             "context's root option"
                           : "home folder, which is not known; set the context's home option");
  }
  return path::join(base, "./" + path.substr(2));
}

Result<std::string> PathResolver::resolve_reference(const ConfigLine& line,
                                                    const std::string& holder) {
  for (const std::size_t end : ends_of_pack_names(line.value)) {
    ConfigLine to_pack = line;
    to_pack.value = line.value.substr(0, end);
    const auto pack = resolve(to_pack, holder);
    if (!pack && pack.error().code == Code::NotAFile) continue;
    RETURN_IF_FAILED(pack);
    std::string entry(line.value.substr(end));
    std::ranges::replace(entry, '\\', '/');
    return *pack + entry;
  }
  return resolve(line, holder);
}

Result<std::string> PathResolver::resolve(const ConfigLine& line, const std::string& holder) {
  if (line.value.empty()) return line.at_line(error(Code::BadValue, "the path is empty"));
  const std::string_view on_disk = line.file->on_disk(line.value);
  if (on_disk != line.value) {
    auto exact = anchor(substitute(on_disk, holder), holder);
    if (exact && files_.status(*exact).kind == FileKind::Regular)
      return *tried_.insert(*exact).first;
  }
  std::vector<std::string> spellings{substitute(line.value, holder)};
  if (spellings.front() != line.value) spellings.emplace_back(line.value);

  // If the preset was reached through a symbolic link, its paths may be relative to its real
  // folder.
  std::string first_try;
  for (const bool follows_links : {false, true}) {
    const std::string& base = follows_links ? files_.real_path(holder) : holder;
    for (const std::string& spelling : spellings) {
      const auto wanted = anchor(spelling, base);
      const auto found = wanted ? files_.find_file(*wanted) : wanted.error();
      if (!found) return line.at_line(found.error());
      if (first_try.empty()) first_try = *wanted;
      tried_.insert(*wanted);
      const FileKind kind = files_.status(*found).kind;
      if (kind == FileKind::Missing || kind == FileKind::Forbidden) continue;
      if (kind != FileKind::Regular) return line.at_line(files_.unreadable_error(*found));
      tried_.insert(*found);
      if (*found != *wanted || on_disk != line.value)
        warnings_.push_back(line.at_line(wrong_case_warning(line.value)));
      return *found;
    }
  }
  return line.at_line(files_.unreadable_error(first_try));
}

}  // namespace halation::presets
