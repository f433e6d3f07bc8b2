#include "loader/textures.hpp"

#include <set>

#include "core/errors.hpp"
#include "core/images/codec.hpp"
#include "core/limits.hpp"
#include "loader/pack.hpp"

namespace halation {
namespace {

// A host's file callback or a decoder may know the cause but not the file.
Diagnostic about_texture(const Texture& texture, Diagnostic cause) {
  if (cause.severity == Severity::Error)
    cause.message = fmt::format("the texture '{}' does not load: {}", texture.name, cause.message);
  return in_file(texture.path, std::move(cause));
}

Result<std::string> read_texture(const PresetOrigin& origin, const std::string& path) {
  if (!origin.packed)
    return read_file(*origin.sources->files.files(), path, limits::kImageFileBytes);
  ASSIGN_OR_RETURN(const std::uint32_t blob, origin.packed->texture(path));
  return origin.packed->container->blob(blob, limits::kImageFileBytes);
}

// A path inside a pack means something only to one of its entries.
std::string key_of(const Preset& preset, const Texture& texture) {
  if (const auto& packed = preset.origin->packed) {
    if (const auto blob = packed->texture(texture.path))
      return fmt::format("{}({})", preset.path, *blob);
  }
  return texture.path;
}

}  // namespace

Result<std::string> texture_bytes(const Preset& preset, std::size_t index) {
  if (!preset.origin || index >= preset.textures.size())
    return error("bad-argument", "the preset has no texture {}", index);
  const Texture& texture = preset.textures[index];
  auto bytes = read_texture(*preset.origin, texture.path);
  if (!bytes) return about_texture(texture, bytes.error());
  return bytes;
}

Result<Image> decode_texture(const Preset& preset, std::size_t index) {
  return catching([&]() -> Result<Image> {
    ASSIGN_OR_RETURN(const std::string bytes, texture_bytes(preset, index));
    auto image = decode_image(bytes);
    if (!image) return about_texture(preset.textures[index], image.error());
    return image;
  });
}

Result<> TextureStore::queue_decoding(const Preset& preset,
                                      std::vector<std::function<void()>>& tasks) {
  if (!preset.origin && !preset.textures.empty())
    return error("bad-argument", "only a preset that was opened has files for its textures");
  std::unordered_map<std::string, File> added;
  std::set<std::string> counted;
  std::uint64_t cost = 0;
  for (const Texture& texture : preset.textures) {
    const std::string key = key_of(preset, texture);
    if (!counted.insert(key).second) continue;
    File& file = files_.contains(key) ? files_[key] : added[key];
    if (added.contains(key)) {
      auto bytes = read_texture(*preset.origin, texture.path);
      const Result<Size> size = bytes ? image_size(*bytes) : bytes.error();
      if (size) {
        file.bytes = *std::move(bytes);
        file.cost = file.bytes.size() + std::uint64_t{size->width} * size->height * 4;
      } else {
        file.diagnostics.push_back(size.error());
      }
    }
    cost += file.cost;
    if (cost > budget_) return in_file(preset.path, over_budget("textures", budget_));
  }
  for (auto& [key, each] : added) {
    File& file = files_[key] = std::move(each);
    if (!file.diagnostics.empty()) continue;
    tasks.emplace_back([this, &file] {
      auto image = decode_image(std::exchange(file.bytes, {}), &file.diagnostics);
      if (!image) file.diagnostics.push_back(image.error());
      if (image && keep_pixels_) file.image = std::make_shared<const Image>(*std::move(image));
    });
  }
  return {};
}

std::vector<std::shared_ptr<const Image>> TextureStore::images(const Preset& preset,
                                                               Diagnostics& diagnostics) {
  std::vector<std::shared_ptr<const Image>> images;
  for (const Texture& texture : preset.textures) {
    const File& file = files_.at(key_of(preset, texture));
    images.push_back(file.image);
    for (const Diagnostic& each : file.diagnostics)
      diagnostics.push_back(about_texture(texture, each));
  }
  return images;
}

}  // namespace halation
