#include "loader/open/manifest.hpp"

#include <set>
#include <unordered_set>

#include "core/errors.hpp"
#include "presets/vocabulary.hpp"

namespace halation {

void fields(auto& archive, MaybeConst<ShaderSummary> auto& shader) {
  archive(shader.digest, shader.name);
  archive.enumeration(shader.format, kLastFormat);
}

void fields(auto& archive, MaybeConst<Manifest::Include> auto& include) {
  archive(include.includer, include.written, include.file, include.is_spelt_exactly);
}

void fields(auto& archive, MaybeConst<Manifest::Warning> auto& warning) {
  archive(warning.file, warning.line, warning.code, warning.message);
}

void fields(auto& archive, MaybeConst<Manifest> auto& index) {
  archive(index.files, index.includes, index.shaders, index.parameters, index.warnings);
}

std::string encode_manifest(const Manifest& index) { return to_bytes(index); }
std::optional<Manifest> decode_manifest(std::string_view bytes) {
  return from_bytes<Manifest>(bytes);
}

Result<Manifest> build_manifest(std::span<const ShaderSource* const> shaders) {
  Manifest index;
  ASSIGN_OR_RETURN(index.parameters, merge_parameters(shaders));
  std::unordered_map<std::string_view, std::uint32_t> numbers;
  const auto number_of = [&](const TextFile& file) {
    const auto [entry, is_new] = numbers.try_emplace(file.path, index.files.size());
    if (is_new) index.files.push_back(file.digest);
    return entry->second;
  };
  for (const ShaderSource* shader : shaders) {
    number_of(*shader->file);
    index.shaders.push_back({shader->digest, shader->name, shader->format});
  }
  std::unordered_set<const FileChunk*> seen;
  std::set<std::tuple<std::uint32_t, int, std::string_view>> warned;
  for (const ShaderSource* shader : shaders) {
    for (const Inclusion& inclusion : shader->inclusions) {
      const FileChunk& directive = *inclusion.directive;
      if (!seen.insert(&directive).second) continue;
      auto& include = index.includes.emplace_back(
          Manifest::Include{number_of(*directive.file), directive.argument});
      if (inclusion.file == nullptr) continue;
      include.file = number_of(*inclusion.file);
      include.is_spelt_exactly = inclusion.is_spelt_exactly;
    }
    for (const Diagnostic& each : shader->warnings) {
      const std::uint32_t file = numbers.at(each.location.file);
      if (!warned.emplace(file, each.location.line, each.message).second) continue;
      index.warnings.push_back({file, each.location.line, each.code, each.message});
    }
  }
  return index;
}

std::shared_ptr<const ShaderSet> apply_manifest(Manifest index, Snapshot& files,
                                                const std::vector<std::string>& paths) {
  if (index.shaders.size() != paths.size()) return nullptr;
  auto set = std::make_shared<ShaderSet>();
  std::vector<std::string> found;
  const auto is_file_number = [&](const std::string& path, std::size_t number) {
    if (number < found.size()) return found[number] == path;
    if (number > found.size() || number >= index.files.size() ||
        files.digest(path) != index.files[number])
      return false;
    found.push_back(path);
    return true;
  };
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (!is_file_number(paths[i], i)) return nullptr;
    set->shaders.emplace(paths[i], std::move(index.shaders[i]));
  }
  for (const Manifest::Include& include : index.includes) {
    if (include.includer >= found.size()) return nullptr;
    const auto target = find_include(files, found[include.includer], include.written);
    if (!target) return nullptr;
    const bool is_unchanged = include.file ? target->is_spelt_exactly == include.is_spelt_exactly &&
                                                 is_file_number(target->path, *include.file)
                                           : files.status(target->path).kind != FileKind::Regular;
    if (!is_unchanged) return nullptr;
    set->paths.insert(set->paths.end(), target->missing.begin(), target->missing.end());
    if (!include.file) set->paths.push_back(target->path);
  }
  for (const Manifest::Warning& each : index.warnings) {
    if (each.file >= found.size()) return nullptr;
    const auto& file = files.text(found[each.file]);
    if (!file) return nullptr;
    set->warnings.push_back(file->at(each.line, {Severity::Warning, each.code, each.message}));
  }
  set->paths.insert(set->paths.end(), found.begin(), found.end());
  set->parameters = std::move(index.parameters);
  return set;
}

}  // namespace halation
