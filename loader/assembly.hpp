// Joins a preset with its programs and textures.
#pragma once

#include "loader/program_store.hpp"

namespace halation {

/// The textures of some presets, each decoded once.
class TextureStore {
 public:
  /// Without `keep_pixels`, it only remembers which textures decode.
  explicit TextureStore(bool keep_pixels) : keep_pixels_(keep_pixels) {}

  /// Adds a task for each texture of `preset`, so that they decode beside other work.
  void add_errands(const Preset& preset, std::vector<std::function<void()>>& errands);
  const Result<std::shared_ptr<const Image>>& get(const Preset& preset, std::size_t index);

 private:
  bool keep_pixels_;
  Memo<std::string, Result<std::shared_ptr<const Image>>> images_;
};

/// A texture's file, undecoded.
Result<std::string> texture_bytes(const Preset& preset, std::size_t index);

/// Resolves every pass's names. Adds all errors and warnings to `diagnostics`, and returns nothing
/// if there was an error. The result's `preset`, `baked` and `images` are left to the caller.
/// `lenient` lets a lone shader ask for what only a preset could give it.
std::optional<CompiledPreset<AnyTarget>> assemble(const Preset& preset, AnyTarget target,
                                                  const ProgramStore& programs,
                                                  Diagnostics& diagnostics, bool lenient = false);

}  // namespace halation
