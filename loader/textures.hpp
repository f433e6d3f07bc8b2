// Reads and decodes the textures of presets.
#pragma once

#include <mutex>
#include <set>
#include <unordered_map>

#include "core/digest.hpp"
#include "halation/context.hpp"

namespace halation::loader {

using Images = std::vector<std::shared_ptr<const Image>>;

/// The textures of some presets, each decoded once. After the last `read` or `queue_decoding`, it
/// is thread-safe.
class TextureStore {
 public:
  /// Without `keep_pixels`, it only remembers which textures decode.
  TextureStore(std::uint64_t budget, bool keep_pixels)
      : budget_(budget), keep_pixels_(keep_pixels) {}

  /// Reads the preset's texture files. If their headers show that they would exceed the budget, it
  /// fails and keeps none.
  Result<> read(const Preset& preset);
  /// Calls `read`, and adds a task that decodes each new file.
  Result<> queue_decoding(const Preset& preset, std::vector<std::function<void()>>& tasks);
  /// Decodes some of the textures of a preset that was read, on the context's workers, and logs
  /// their warnings. Returns what `images` does, or else their first error. It needs `keep_pixels`.
  Result<Images> decode(const Context& context, const Preset& preset,
                        const std::set<std::uint32_t>& textures);
  /// Does the same for all of the preset's textures.
  Result<Images> decode(const Context& context, const Preset& preset);
  /// Returns what `images` does, or else the first error that is known without decoding.
  Result<Images> sizes(const Preset& preset) const;

  /// Returns an image for each texture, and adds their errors and warnings to `diagnostics`. An
  /// image that is yet to be decoded has its size, and no pixels.
  Images images(const Preset& preset, Diagnostics& diagnostics) const;
  /// Returns the digest of each texture's file.
  std::vector<Digest> digests(const Preset& preset) const;

 private:
  struct File {
    std::shared_ptr<const std::string> bytes{};  // It is null once it is decoded.
    Digest digest{};
    std::uint64_t cost = 0;
    std::shared_ptr<const Image> image{};
    Diagnostics diagnostics{};
    bool is_queued = false;
  };

  Diagnostics decode_file(File& file);

  std::uint64_t budget_;
  bool keep_pixels_;
  mutable std::mutex mutex_;  // It guards what decoding changes in a file.
  std::unordered_map<std::string, File> files_;
};

/// Returns a texture's file, undecoded.
Result<std::string> texture_bytes(const Preset& preset, std::size_t index);

}  // namespace halation::loader
