#include "loader/textures.hpp"

#include <set>

#include "core/errors.hpp"
#include "core/images/codec.hpp"
#include "core/limits.hpp"
#include "loader/budget.hpp"
#include "loader/origin.hpp"
#include "loader/services.hpp"

namespace halation::loader {
namespace {

// Adds the texture's name and path to a diagnostic, since a host's file callback or a decoder may
// not know them.
Diagnostic about_texture(const Texture& texture, Diagnostic cause) {
  if (cause.severity == Severity::Error)
    cause.message = fmt::format("the texture '{}' does not load: {}", texture.name, cause.message);
  return in_file(texture.path, std::move(cause));
}

}  // namespace

Result<std::string> texture_bytes(const Preset& preset, std::size_t index) {
  if (!preset.origin || index >= preset.textures.size())
    return error(Code::BadArgument, "the preset has no texture {}", index);
  const Texture& texture = preset.textures[index];
  auto bytes = preset.origin->read_texture(texture.path);
  if (!bytes) return about_texture(texture, bytes.error());
  return bytes;
}

Result<> TextureStore::queue_decoding(const Preset& preset,
                                      std::vector<std::function<void()>>& tasks) {
  if (!preset.origin && !preset.textures.empty())
    return error(Code::BadArgument, "only a preset that was opened has files for its textures");
  std::unordered_map<std::string, File> added;
  std::set<std::string> counted;
  std::uint64_t cost = 0;
  for (const Texture& texture : preset.textures) {
    const std::string key = preset.origin->texture_identity(texture.path);
    if (!counted.insert(key).second) continue;
    File& file = files_.contains(key) ? files_[key] : added[key];
    if (added.contains(key)) {
      auto bytes = preset.origin->read_texture(texture.path);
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
    const File& file = files_.at(preset.origin->texture_identity(texture.path));
    images.push_back(file.image);
    for (const Diagnostic& each : file.diagnostics)
      diagnostics.push_back(about_texture(texture, each));
  }
  return images;
}

Result<std::vector<std::shared_ptr<const Image>>> decode_textures(const Context& context,
                                                                  const Preset& preset) {
  TextureStore textures(context.options().load_budget, /*keep_pixels=*/true);
  std::vector<std::function<void()>> tasks;
  RETURN_IF_FAILED(textures.queue_decoding(preset, tasks));
  Services::of(context).scheduler->for_each(tasks.size(), [&](std::size_t i) { tasks[i](); });
  Diagnostics diagnostics;
  auto images = textures.images(preset, diagnostics);
  for (const Diagnostic& each : diagnostics) {
    if (each.severity == Severity::Error) return each;
    context.options().log(each);
  }
  return images;
}

}  // namespace halation::loader

namespace halation {

Result<Image> decode_texture(const Preset& preset, std::size_t index) {
  return catching([&]() -> Result<Image> {
    ASSIGN_OR_RETURN(const std::string bytes, loader::texture_bytes(preset, index));
    auto image = decode_image(bytes);
    if (!image) return loader::about_texture(preset.textures[index], image.error());
    return image;
  });
}

}  // namespace halation
