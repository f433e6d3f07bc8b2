#include "loader/open/manifest.hpp"

#include <set>
#include <unordered_set>

#include "core/errors.hpp"

namespace halation::loader {

Result<Manifest> build_manifest(std::span<const presets::ShaderSource* const> shaders) {
  Manifest manifest;
  ASSIGN_OR_RETURN(manifest.parameters, presets::merge_parameters(shaders));
  std::unordered_map<std::string_view, std::uint32_t> numbers;
  const auto number_of = [&](const TextFile& file) {
    const auto [entry, is_new] = numbers.try_emplace(file.path, manifest.files.size());
    if (is_new) manifest.files.push_back(file.digest);
    return entry->second;
  };
  for (const presets::ShaderSource* shader : shaders) {
    number_of(*shader->file);
    manifest.shaders.push_back({shader->digest, shader->name, shader->format});
  }
  std::unordered_set<const presets::FileChunk*> seen;
  std::set<std::tuple<std::uint32_t, int, std::string_view>> warned;
  for (const presets::ShaderSource* shader : shaders) {
    for (const presets::Inclusion& inclusion : shader->inclusions) {
      const presets::FileChunk& directive = *inclusion.directive;
      if (!seen.insert(&directive).second) continue;
      auto& include = manifest.includes.emplace_back(
          Manifest::Include{number_of(*directive.file), directive.argument});
      if (inclusion.file == nullptr) continue;
      include.file = number_of(*inclusion.file);
      include.is_spelt_exactly = inclusion.is_spelt_exactly;
    }
    for (const Diagnostic& each : shader->warnings) {
      const std::uint32_t file = numbers.at(each.location.file);
      if (!warned.emplace(file, each.location.line, each.message).second) continue;
      manifest.warnings.push_back({file, each.location.line, each.code, each.message});
    }
  }
  return manifest;
}

std::shared_ptr<ShaderSet> apply_manifest(Manifest manifest, Snapshot& files,
                                          const std::vector<std::string>& paths) {
  if (manifest.shaders.size() != paths.size()) return nullptr;
  auto set = std::make_shared<ShaderSet>();
  std::vector<std::string> found;
  const auto is_file_number = [&](const std::string& path, std::size_t number) {
    if (number < found.size()) return found[number] == path;
    if (number > found.size() || number >= manifest.files.size()) return false;
    const Result<Digest>& digest = files.digest(path);
    if (!digest || *digest != manifest.files[number]) return false;
    found.push_back(path);
    return true;
  };
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (!is_file_number(paths[i], i)) return nullptr;
    set->shaders.emplace(paths[i], std::move(manifest.shaders[i]));
  }
  for (const Manifest::Include& include : manifest.includes) {
    if (include.includer >= found.size()) return nullptr;
    const auto target = presets::find_include(files, found[include.includer], include.written);
    if (!target) return nullptr;
    const bool is_unchanged = include.file ? target->is_spelt_exactly == include.is_spelt_exactly &&
                                                 is_file_number(target->path, *include.file)
                                           : files.status(target->path).kind != FileKind::Regular;
    if (!is_unchanged) return nullptr;
    set->paths.insert(set->paths.end(), target->missing.begin(), target->missing.end());
    if (!include.file) set->paths.push_back(target->path);
  }
  for (const Manifest::Warning& each : manifest.warnings) {
    if (each.file >= found.size()) return nullptr;
    const auto& file = files.text(found[each.file]);
    if (!file) return nullptr;
    set->warnings.push_back(file->at(each.line, {Severity::Warning, each.code, each.message}));
  }
  set->paths.insert(set->paths.end(), found.begin(), found.end());
  set->parameters = std::move(manifest.parameters);
  return set;
}

}  // namespace halation::loader
