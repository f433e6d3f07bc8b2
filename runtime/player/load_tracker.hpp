// The states of a player's loads. Nothing here starts work, reads a file or takes a lock.
#pragma once

#include "runtime/player/load_job.hpp"

namespace halation::runtime {

/// The one load that a player has under way. It ends when it is shown, fails or is replaced.
struct Load {
  enum class Kind {
    Switch,  ///< To another source than the shown one.
    Reload,  ///< To a newer version of the shown preset.
    Resume,  ///< To the shown version, for a device that takes another target.
  };
  enum class State {
    Queued,     ///< It waits for a device, or for `start_compiling`.
    Compiling,  ///< It waits for `finish_compiling`.
    Building,   ///< It waits for the Screen to `accept` or `reject` its result.
  };

  LoadId id;
  Kind kind;
  State state = State::Queued;
  Loaded result{};
};

class LoadTracker {
 public:
  // These do what Player's functions of the same names do.
  void load(PresetVersion version);
  void cancel();
  void unload();
  /// `progress` is that of the load, if it is compiling.
  PlayerStatus status(float progress = 0) const;

  /// Starts over on a device that takes these targets, best first.
  void use_device(std::vector<AnyTarget> targets);
  /// Records that the files differ from `version`, which is ignored unless it is still `watched`.
  void reload(const PresetVersion& version);
  /// Returns what the load must compile, if it was queued and can now start.
  std::optional<LoadOrder> start_compiling();
  /// Ignores a load that has been replaced. Returns warnings about values that were set early.
  Diagnostics finish_compiling(LoadId id, const LoadOutcome& outcome);

  /// Returns the preset that the Screen should build or keep, if any.
  Loaded wanted() const;
  /// Records that a preset is built. Returns false if it is no longer wanted.
  bool accept(const Loaded& built);
  /// Records that a preset cannot be built.
  void reject(const Loaded& failed, const Diagnostic& cause);
  /// Shows an earlier preset again, since the newer one could not draw.
  void go_back(const Loaded& earlier, const Diagnostic& cause);
  /// Says why the shown preset could not draw the last frame, or with null, that it could.
  void set_draw_error(const Diagnostic* cause);

  const std::optional<Load>& pending() const { return pending_; }
  bool is_switching() const { return pending_ && pending_->kind == Load::Kind::Switch; }
  bool is_compiling(LoadId id) const {
    return pending_ && pending_->id == id && pending_->state == Load::State::Compiling;
  }
  const Loaded& shown() const { return shown_; }
  Loaded candidate() const { return pending_ ? pending_->result : nullptr; }
  /// Returns what was last asked for. It is the shown version, unless it is loading or has failed.
  const PresetVersion& latest() const { return latest_; }
  /// Returns the version whose edits would start a load now, or an empty one.
  PresetVersion watched() const { return pending_ ? PresetVersion{} : latest_; }

 private:
  enum class OnDevice { NotYet, Built, Refused };

  void queue(Load::Kind kind) { pending_ = Load{++last_id_, kind}; }
  void fail(const Diagnostic& cause);
  void show(Loaded loaded);
  void set_error(std::optional<Diagnostic>& kept, std::optional<Diagnostic> cause);
  bool suits_device(const LoadedPreset& loaded) const;

  std::vector<AnyTarget> targets_;
  PresetVersion latest_;
  LoadId last_id_ = 0;
  std::optional<Load> pending_;
  Loaded shown_;
  OnDevice shown_on_device_ = OnDevice::NotYet;
  std::optional<Diagnostic> load_error_;
  std::optional<Diagnostic> draw_error_;
  std::uint64_t revision_ = 0;
};

}  // namespace halation::runtime
