#include "loader/assembly.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/image_codec.hpp"
#include "core/limits.hpp"
#include "loader/pack.hpp"
#include "reflect/meanings.hpp"

namespace halation {
namespace {

// A host's file callback or a decoder may know the cause but not the file.
Diagnostic blame_texture(const Texture& texture, Diagnostic cause) {
  cause.message = fmt::format("the texture '{}' does not load: {}", texture.name, cause.message);
  return in_file(texture.path, std::move(cause));
}

Result<std::string> read_texture(const PresetOrigin& origin, const std::string& path) {
  if (!origin.packed)
    return read_file(*origin.sources->files.files(), path, limits::kImageFileBytes);
  ASSIGN_OR_RETURN(const std::uint32_t blob, origin.packed->texture(path));
  return origin.packed->container->blob(blob);
}

bool has_mipmaps(const Preset& preset, std::uint32_t reader, TextureSource source) {
  if (source.kind == TextureSource::Kind::Texture) return preset.textures[source.index].mipmap;
  const std::size_t next = source.kind == TextureSource::Kind::Source ? reader : source.index + 1;
  return source.kind != TextureSource::Kind::History && next > 0 && next < preset.passes.size() &&
         preset.passes[next].settings.mipmap_input;
}

Result<CompiledPass<AnyTarget>> assemble_pass(const Preset& preset, const std::string& shader,
                                              std::uint32_t index, AnyTarget target,
                                              const ProgramStore& programs,
                                              const Meanings& meanings, Diagnostics& warnings) {
  ASSIGN_OR_RETURN(const auto stored, programs.find(preset, shader, target));
  const auto place = [&](Diagnostic diagnostic) {
    if (!preset.origin->packed)
      return locate_in_shader(preset.origin->sources->shaders, shader, std::move(diagnostic));
    diagnostic.source_line.clear();
    return in_file(shader, std::move(diagnostic));
  };
  Diagnostics found;
  auto inputs = meanings.resolve(index, stored->interface, stored->program.bindings(), found);
  for (Diagnostic& each : found) warnings.push_back(place(std::move(each)));
  if (!inputs) return place(inputs.error());
  CompiledPass<AnyTarget> pass{{stored, &stored->program}, *std::move(inputs)};
  for (std::size_t i = 0; stored->with_mipmaps && i < pass.inputs.textures.size(); ++i) {
    const std::string& name = stored->program.fragment.bindings.textures[i].name;
    if (!has_mipmaps(preset, index, pass.inputs.textures[i]) ||
        std::ranges::count(stored->with_mipmaps->samplers, name) == 0)
      continue;
    AnyProgram variant = stored->program;
    variant.fragment.code = stored->with_mipmaps->fragment_code;
    pass.program = std::make_shared<const AnyProgram>(std::move(variant));
  }
  return pass;
}

}  // namespace

Result<std::string> texture_bytes(const Preset& preset, std::size_t index) {
  if (!preset.origin || index >= preset.textures.size())
    return error("bad-argument", "the preset has no texture {}", index);
  const Texture& texture = preset.textures[index];
  auto bytes = read_texture(*preset.origin, texture.path);
  if (!bytes) return blame_texture(texture, bytes.error());
  return bytes;
}

Result<Image> decode_texture(const Preset& preset, std::size_t index) {
  return catching("internal-error", [&]() -> Result<Image> {
    ASSIGN_OR_RETURN(const std::string bytes, texture_bytes(preset, index));
    auto image = decode_image(bytes);
    if (!image) return blame_texture(preset.textures[index], image.error());
    return image;
  });
}

void TextureStore::add_errands(const Preset& preset, std::vector<std::function<void()>>& errands) {
  for (std::size_t i = 0; i < preset.textures.size(); ++i)
    errands.emplace_back([this, &preset, i] { (void)get(preset, i); });
}

const Result<std::shared_ptr<const Image>>& TextureStore::get(const Preset& preset,
                                                              std::size_t index) {
  std::string key = preset.textures[index].path;
  // Paths inside a pack mean something only to one of its entries.
  if (const auto& packed = preset.origin->packed) {
    if (const auto blob = packed->texture(key)) key = fmt::format("{}({})", preset.path, *blob);
  }
  return images_.get(key, [&]() -> Result<std::shared_ptr<const Image>> {
    ASSIGN_OR_RETURN(Image image, decode_texture(preset, index));
    return keep_pixels_ ? std::make_shared<const Image>(std::move(image)) : nullptr;
  });
}

std::optional<CompiledPreset<AnyTarget>> assemble(const Preset& preset, AnyTarget target,
                                                  const ProgramStore& programs,
                                                  Diagnostics& diagnostics, bool lenient) {
  auto meanings = Meanings::of(preset.passes, preset.textures, preset.parameters);
  if (!meanings) {
    diagnostics.push_back(in_file(preset.path, meanings.error()));
    return std::nullopt;
  }
  if (lenient) meanings->excuse_missing_textures();
  CompiledPreset<AnyTarget> compiled;
  compiled.target = target;

  for (std::uint32_t i = 0; i < preset.passes.size(); ++i) {
    const std::size_t before = diagnostics.size();
    auto pass =
        assemble_pass(preset, preset.passes[i].path, i, target, programs, *meanings, diagnostics);
    if (pass) {
      compiled.passes.push_back(*std::move(pass));
    } else if (pass.error().location.file.empty()) {
      // The pack is at fault, and not this pass.
      diagnostics.push_back(in_file(preset.path, pass.error()));
      return std::nullopt;
    } else {
      diagnostics.push_back(pass.error());
    }
    for (std::size_t n = before; n < diagnostics.size(); ++n)
      diagnostics[n].pass = static_cast<int>(i);
  }
  if (compiled.passes.size() < preset.passes.size()) return std::nullopt;
  // No name of the preset's may reach the copy shader.
  auto copy = assemble_pass(preset, kCopyShader, 0, target, programs, Meanings(), diagnostics);
  if (!copy) {
    diagnostics.push_back(copy.error());
    return std::nullopt;
  }
  compiled.copy = *std::move(copy);
  return compiled;
}

}  // namespace halation
