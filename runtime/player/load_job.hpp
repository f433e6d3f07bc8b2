#pragma once

#include "core/tasks/scheduler.hpp"
#include "halation/player.hpp"
#include "loader/textures.hpp"
#include "runtime/parameter_store.hpp"
#include "runtime/player/preset_source.hpp"

namespace halation::runtime {

/// Selection's mutex guards it, but the thread that draws may read it freely.
struct LoadedPreset {
  PresetVersion version;
  Chain::Compiled compiled;
  std::vector<MenuEntry> menu{};  ///< Its values are not kept up to date.
  PresetOrigin::Base base{};
  std::shared_ptr<loader::TextureStore> textures{};
  Digest files{};  ///< It covers the shaders' sources and the textures' files.
  std::shared_ptr<ParameterStore> values = std::make_shared<ParameterStore>(compiled);

  const Preset& opened() const { return **version.opened; }
  /// Sets `values` from the files' values and the host's. See HostValues for `refusals`.
  void apply_values(std::map<std::string, Diagnostic>* refusals = nullptr) const {
    values->set_all(version.source->values.applied_to(opened(), base.values, refusals).parameters);
  }
};
using Loaded = std::shared_ptr<LoadedPreset>;

using LoadId = std::uint64_t;

struct LoadOrder {
  LoadId id;
  PresetVersion version;
  std::vector<AnyTarget> targets;  ///< These are the device's, best first.
  Chain::Compiled earlier{};       ///< The result has this very code, if it would draw the same.
  Digest earlier_files{};
};

struct LoadOutcome {
  OpenedPreset opened;
  Result<Loaded> loaded;
};

/// Opens and compiles one preset in the background.
class LoadJob {
 public:
  /// If the player `bakes`, the code and the pixels that baking may make needless are left for
  /// later.
  LoadJob(const Context& context, LoadOrder order, bool bakes, const std::function<void()>& wake);

  void cancel() { task_.cancel(); }
  bool is_done() const { return task_.is_done(); }
  float progress() const { return *progress_; }
  LoadOutcome wait();

  const LoadId id;

 private:
  std::shared_ptr<std::atomic<float>> progress_ = std::make_shared<std::atomic<float>>(0.F);
  Task<LoadOutcome> task_;
};

}  // namespace halation::runtime
