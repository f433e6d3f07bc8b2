#include "tests/fuzz/memory_files.hpp"

#include "core/files/path.hpp"

namespace halation::test {

std::vector<std::string_view> parts_of(std::string_view input) {
  constexpr std::string_view kSeparator = "\n@@";
  std::vector<std::string_view> parts;
  for (auto end = input.find(kSeparator); end != std::string_view::npos;
       end = input.find(kSeparator)) {
    parts.push_back(input.substr(0, end));
    input.remove_prefix(end + kSeparator.size());
  }
  parts.push_back(input);
  return parts;
}

MemoryFiles::MemoryFiles(std::string_view first_name, std::string_view input) {
  const std::vector<std::string_view> parts = parts_of(input);
  files.emplace(path::join("/", first_name), parts[0]);
  for (std::size_t i = 1; i < parts.size(); ++i) {
    const std::string_view name = parts[i].substr(0, parts[i].find('\n'));
    files.emplace(path::join("/", name),
                  parts[i].substr(std::min(name.size() + 1, parts[i].size())));
  }
}

FileStatus MemoryFiles::status(const std::string& path) const {
  if (const auto file = files.find(path); file != files.end())
    return {FileKind::Regular, file->second.size()};
  return {list(path)->empty() ? FileKind::Missing : FileKind::Folder};
}

Result<std::vector<std::string>> MemoryFiles::list(const std::string& folder) const {
  std::vector<std::string> names;
  for (const auto& file : files) {
    if (path::folder(file.first) == folder) names.emplace_back(path::name(file.first));
  }
  return names;
}

}  // namespace halation::test
