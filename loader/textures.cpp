#include "loader/textures.hpp"

#include <algorithm>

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

Result<> TextureStore::read(const Preset& preset) {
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
        file.digest = Digest::of(*bytes);
        file.cost = bytes->size() + std::uint64_t{size->width} * size->height * 4;
        file.bytes = std::make_shared<const std::string>(*std::move(bytes));
        file.image = std::make_shared<const Image>(Image{*size});
      } else {
        file.diagnostics.push_back(size.error());
      }
    }
    cost += file.cost;
    if (cost > budget_) return in_file(preset.path, over_budget("textures", budget_));
  }
  files_.merge(added);
  return {};
}

// Returns the file's diagnostics, unless another thread has decoded it first. No lock is held
// meanwhile, since that thread may have a low priority.
Diagnostics TextureStore::decode_file(File& file) {
  std::unique_lock lock(mutex_);
  const auto bytes = file.bytes;
  lock.unlock();
  if (!bytes) return {};
  Diagnostics found;
  auto image = decode_image(*bytes, &found);
  if (!image) found.push_back(image.error());
  const auto kept =
      image && keep_pixels_ ? std::make_shared<const Image>(*std::move(image)) : nullptr;
  lock.lock();
  if (!file.bytes) return {};
  file.diagnostics = found;
  file.image = kept;
  file.bytes.reset();
  return found;
}

Result<> TextureStore::queue_decoding(const Preset& preset,
                                      std::vector<std::function<void()>>& tasks) {
  RETURN_IF_FAILED(read(preset));
  for (const Texture& texture : preset.textures) {
    File& file = files_.at(preset.origin->texture_identity(texture.path));
    if (!std::exchange(file.is_queued, true))
      tasks.emplace_back([this, &file] { decode_file(file); });
  }
  return {};
}

Result<Images> TextureStore::decode(const Context& context, const Preset& preset,
                                    const std::set<std::uint32_t>& textures) {
  std::vector<std::pair<File*, const Texture*>> jobs;
  for (const std::uint32_t index : textures) {
    File* const file = &files_.at(preset.origin->texture_identity(preset.textures[index].path));
    if (std::ranges::count(jobs, file, &decltype(jobs)::value_type::first) == 0)
      jobs.emplace_back(file, &preset.textures[index]);
  }
  std::vector<Diagnostics> found(jobs.size());
  Services::of(context).scheduler->for_each(
      jobs.size(), [&](std::size_t i) { found[i] = decode_file(*jobs[i].first); });
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    const auto [file, texture] = jobs[i];
    if (!file->image) return about_texture(*texture, file->diagnostics.back());
    for (const Diagnostic& each : found[i]) context.options().log(about_texture(*texture, each));
  }
  Diagnostics reported;
  return images(preset, reported);
}

Result<Images> TextureStore::decode(const Context& context, const Preset& preset) {
  std::set<std::uint32_t> all;
  for (std::uint32_t index = 0; index < preset.textures.size(); ++index) all.insert(index);
  return decode(context, preset, all);
}

Result<Images> TextureStore::sizes(const Preset& preset) const {
  Diagnostics failures;
  Images sized = images(preset, failures);
  if (!failures.empty()) return failures.front();
  return sized;
}

Images TextureStore::images(const Preset& preset, Diagnostics& diagnostics) const {
  Images images;
  for (const Texture& texture : preset.textures) {
    const File& file = files_.at(preset.origin->texture_identity(texture.path));
    const std::lock_guard lock(mutex_);
    images.push_back(file.image);
    for (const Diagnostic& each : file.diagnostics)
      diagnostics.push_back(about_texture(texture, each));
  }
  return images;
}

std::vector<Digest> TextureStore::digests(const Preset& preset) const {
  std::vector<Digest> digests;
  for (const Texture& texture : preset.textures)
    digests.push_back(files_.at(preset.origin->texture_identity(texture.path)).digest);
  return digests;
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
