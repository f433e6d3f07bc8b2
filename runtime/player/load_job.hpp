#pragma once

#include <set>

#include "core/tasks/background_task.hpp"
#include "halation/player.hpp"

namespace halation::runtime {

/// One call to `Player::load`. Its address tells a reload from a switch.
struct LoadRequest {
  std::string path;  ///< It is empty if the host gave a Preset.
  OpenOptions options;
};

/// What came of opening a request's files. A later look compares them with this.
using OpenedPreset = std::shared_ptr<const Result<Preset>>;

struct LoadOrder {
  std::shared_ptr<const LoadRequest> request{};
  OpenedPreset opened{};  ///< If it is null, the request's path is opened.
};

/// Selection's mutex guards it, but the thread that draws may read `compiled` freely.
struct LoadedPreset {
  LoadOrder order;
  Chain::Compiled compiled;
  std::vector<MenuEntry> menu;                  ///< It keeps the values that the preset came with.
  Preset preset;                                ///< It has the current values.
  std::set<std::string, std::less<>> chosen{};  ///< The parameters that the host has set.

  Result<> choose(std::string_view name, float value);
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
