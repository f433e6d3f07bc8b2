// Where a player's presets come from.
#pragma once

#include "halation/context.hpp"
#include "runtime/player/host_values.hpp"

namespace halation::runtime {

/// One version of a preset, or the error from opening it.
using OpenedPreset = std::shared_ptr<const Result<Preset>>;

/// What one call to `Player::load` asked for. Each reload opens the same source again.
class PresetSource {
 public:
  enum class Warnings { Log, Ignore };

  explicit PresetSource(std::string watched_path = {});
  virtual ~PresetSource() = default;

  /// Opens the preset as it now stands. Each version knows what the others have saved.
  OpenedPreset open(Warnings warnings) const;

  const std::string path;  ///< It is empty if the source has no files to watch.
  HostValues values;       ///< Selection's mutex guards them.

 private:
  virtual Result<Preset> read(Warnings warnings) const = 0;

  std::shared_ptr<loader::SaveLog> saves_;
};

struct PresetVersion {
  std::shared_ptr<PresetSource> source{};
  OpenedPreset opened{};  ///< It is null until the source has been opened.

  bool operator==(const PresetVersion&) const = default;
};

/// The file is opened only when a load needs it.
PresetVersion preset_in_file(const Context& context, const std::string& path, OpenOptions options);
PresetVersion preset_in_memory(Preset preset);

}  // namespace halation::runtime
