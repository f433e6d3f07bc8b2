// Reads and decodes the textures of presets.
#pragma once

#include <unordered_map>

#include "halation/context.hpp"

namespace halation::loader {

/// The textures of some presets, each decoded once.
class TextureStore {
 public:
  /// Without `keep_pixels`, it only remembers which textures decode.
  TextureStore(std::uint64_t budget, bool keep_pixels)
      : budget_(budget), keep_pixels_(keep_pixels) {}

  /// Reads the preset's texture files, and adds a task that decodes each. If their headers show
  /// that they would exceed the budget, it fails and adds none.
  Result<> queue_decoding(const Preset& preset, std::vector<std::function<void()>>& tasks);

  /// Returns an image for each texture, and adds their errors and warnings to `diagnostics`.
  /// Thread-safe.
  std::vector<std::shared_ptr<const Image>> images(const Preset& preset, Diagnostics& diagnostics);

 private:
  struct File {
    std::string bytes;  // Empty once it is decoded.
    std::uint64_t cost = 0;
    std::shared_ptr<const Image> image{};
    Diagnostics diagnostics{};
  };

  std::uint64_t budget_;
  bool keep_pixels_;
  std::unordered_map<std::string, File> files_;
};

/// Decodes all of a preset's textures on the context's workers, and logs their warnings.
Result<std::vector<std::shared_ptr<const Image>>> decode_textures(const Context& context,
                                                                  const Preset& preset);

/// Returns a texture's file, undecoded.
Result<std::string> texture_bytes(const Preset& preset, std::size_t index);

}  // namespace halation::loader
