#pragma once

#include "core/tasks/background_task.hpp"
#include "halation/player.hpp"
#include "runtime/player/host_values.hpp"

namespace halation::runtime {

/// Holds the opened preset, so that later edits can be detected.
using OpenedPreset = std::shared_ptr<const Result<Preset>>;

/// One call to `Player::load`, which its reloads share. Its address tells a reload from a switch.
class LoadRequest {
 public:
  explicit LoadRequest(std::string whole_path = {}, OpenOptions open_options = {});

  OpenedPreset open(const Context& context, Diagnostics& warnings) const;
  /// Makes `preset` a version of this request, so that it knows what other versions have saved.
  OpenedPreset adopt(Result<Preset> preset) const;

  const std::string path;  ///< It is empty if the host gave a Preset.
  const OpenOptions options;
  HostValues values;  ///< Selection's mutex guards them.

 private:
  std::shared_ptr<loader::SaveLog> saves_;
};

struct LoadOrder {
  std::shared_ptr<LoadRequest> request{};
  OpenedPreset opened{};  ///< If it is null, the request's path is opened.
};

/// Selection's mutex guards it, but the thread that draws may read `compiled` freely.
struct LoadedPreset {
  LoadOrder order;
  Chain::Compiled compiled;
  std::vector<MenuEntry> menu;  ///< Its values are not kept up to date.
  std::vector<float> reset_values;
  Preset preset{};  ///< It has the current values.

  /// Sets `preset` from the files' values and the host's. See HostValues for `refusals`.
  void apply_values(std::map<std::string, Diagnostic>* refusals = nullptr);
  /// Returns whether a chain that was made for `other` would do for this one.
  bool draws_like(const LoadedPreset& other) const;
};

/// Opens and compiles one preset on another thread.
class LoadJob {
 public:
  enum class When { Now, IfEdited };

  /// `targets` are those that the device takes, best first.
  LoadJob(const Context& context, LoadOrder order, std::vector<AnyTarget> targets, When when);

  void cancel() { task_.cancel(); }
  bool is_done() const { return !started_ || task_.is_done(); }
  /// Returns false while it is only looking for edits, and if it found none.
  bool is_loading() const { return is_loading_; }
  float progress() const { return progress_; }

  /// Waits for the job. Its result is null if nothing was edited.
  Result<std::shared_ptr<LoadedPreset>> wait();
  /// After `wait`, this has the files as the job opened them.
  const LoadOrder& order() const { return order_; }

 private:
  bool is_edited() const;
  Result<> run(const std::atomic<bool>& is_cancelled);

  Context context_;
  LoadOrder order_;
  std::vector<AnyTarget> targets_;
  std::atomic<bool> is_loading_;
  std::atomic<float> progress_ = 0;
  std::shared_ptr<LoadedPreset> loaded_;
  Result<> started_;
  BackgroundTask task_;  // It comes last, so that it ends before what it uses.
};

}  // namespace halation::runtime
