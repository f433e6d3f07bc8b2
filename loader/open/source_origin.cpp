#include "loader/open/source_origin.hpp"

#include <algorithm>
#include <utility>

#include "core/errors.hpp"
#include "core/limits.hpp"
#include "core/rounding.hpp"
#include "loader/saving/stored_preset.hpp"

namespace halation::loader {

std::vector<std::string> SourceOrigin::paths() const {
  std::vector<std::string> all = preset_paths;
  all.insert(all.end(), shaders->paths.begin(), shaders->paths.end());
  // A path into a pack names no file, and the pack itself is among the shaders' paths.
  if (shaders->shaders.empty() && all.front().starts_with(all.back() + "/")) all.erase(all.begin());
  return all;
}

bool SourceOrigin::has_changed(Comparing comparing) const {
  Snapshot now(text->files.files());
  return std::ranges::any_of(
      paths(), [&](const std::string& path) { return text->files.differs(now, path, comparing); });
}

// A host may have given a pass a shader that the preset was not opened with.
Digest SourceOrigin::shader_digest(const std::string& path) const {
  const auto& known = shaders->shaders;
  if (const auto found = known.find(path); found != known.end()) return found->second.digest;
  const auto& source = text->shaders.read(path);
  return source ? source->digest : Digest{};
}

Result<std::string> SourceOrigin::read_texture(const std::string& path) const {
  return read_file(*text->files.files(), path, limits::kImageFileBytes);
}

PresetOrigin::Base SourceOrigin::base_of(const ContextOptions& context,
                                         const Preset& preset) const {
  const DefaultRounding rounding;
  std::vector<float> values;
  for (const Parameter& parameter : preset.parameters) values.push_back(parameter.value);
  const auto opened = StoredPreset::as_opened(context, preset);
  if (!opened) return {preset.path, values};
  const std::size_t layer = opened->base_layer();
  const std::vector<Parameter> of_base = opened->parameters_from(layer + 1);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i] == opened->settings.parameters[i].value) values[i] = of_base[i].value;
  }
  return {opened->tree.layers[layer].file->path, values};
}

void SourceOrigin::use_save_log(Preset& preset, const std::shared_ptr<SaveLog>& log) const {
  const auto copy = std::make_shared<SourceOrigin>(*this);
  const std::shared_ptr<SaveLog> earlier = std::exchange(copy->saves, log);
  preset.origin = copy;  // This may destroy `*this`.
  const std::lock_guard earlier_lock(earlier->mutex);
  if (earlier->sources.empty()) return;
  const std::lock_guard lock(log->mutex);
  log->sources = earlier->sources;
}

bool SourceOrigin::was_saved_since_opening() const {
  const auto is_newer = [&](const auto& key) { return key.second.time >= opened_at; };
  const std::lock_guard lock(saves->mutex);
  return std::ranges::any_of(saves->sources, [&](const auto& file) {
    return std::ranges::any_of(file.second.keys, is_newer);
  });
}

ProgramResult SourceOrigin::packed_program(const Preset& /*preset*/, std::size_t /*pass*/,
                                           AnyTarget /*target*/,
                                           const targets::SamplerKey& /*samplers*/) const {
  return error(Code::InternalError, "a preset's sources were not compiled");
}

}  // namespace halation::loader
