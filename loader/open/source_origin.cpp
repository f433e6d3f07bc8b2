#include "loader/open/source_origin.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/limits.hpp"

namespace halation::loader {

std::vector<std::string> SourceOrigin::paths() const {
  std::vector<std::string> all = preset_paths;
  all.insert(all.end(), shaders->paths.begin(), shaders->paths.end());
  return all;
}

bool SourceOrigin::has_changed() const {
  Snapshot now(text->files.files());
  return std::ranges::any_of(
      paths(), [&](const std::string& path) { return text->files.differs(now, path); });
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

ProgramResult SourceOrigin::packed_program(const Preset& /*preset*/, std::size_t /*pass*/,
                                           AnyTarget /*target*/,
                                           const targets::SamplerKey& /*samplers*/) const {
  return error(Code::InternalError, "a preset's sources were not compiled");
}

}  // namespace halation::loader
