// The half of a Player that knows no device: which preset is wanted, which is shown, and its
// values.
#pragma once

#include <chrono>
#include <list>
#include <mutex>

#include "runtime/chain_state.hpp"
#include "runtime/player/load_job.hpp"

namespace halation::runtime {

/// A preset is first ordered, then compiled into the candidate, and is shown once the Screen has
/// built it. Thread-safe.
class Selection {
 public:
  using Loaded = std::shared_ptr<LoadedPreset>;
  using Clock = std::chrono::steady_clock;

  /// `now` gives the time that paces the checks for edits.
  Selection(
      const Context& context, bool reloads,
      std::function<Clock::time_point()> now = [] { return Clock::now(); })
      : context_(context), reloads_(reloads), now_(std::move(now)) {}
  ~Selection();

  // These do what Player's functions of the same names do.
  void load(LoadOrder order);
  void cancel();
  void unload();
  PlayerStatus status() const;
  Result<> set_parameter(std::string_view name, float value);
  Result<float> parameter(std::string_view name) const;
  void reset_parameters();
  void set_menu_open(bool is_open) { is_menu_open_ = is_open; }
  std::vector<MenuEntry> menu() const;
  Result<Preset> preset() const;

  struct Orders {
    LoadOrder shown;   ///< It has no request if the plain picture is shown.
    LoadOrder latest;  ///< It has the same request as `shown`, unless it is loading or has failed.
    bool is_loading;
    std::optional<Diagnostic> error;
  };
  Orders orders() const;
  /// Calls `use` with a request's values, while no other thread can change them.
  template <class Use>
  void with_values(LoadRequest& request, Use use) {
    const std::lock_guard lock(mutex_);
    use(request.values);
  }

  // The rest are for the thread that draws.

  /// Starts over on a device that takes these targets.
  void use_device(std::vector<AnyTarget> targets);
  /// Moves the loads on, and returns the preset that the Screen should build or keep, if any.
  Loaded update(Wait wait);
  /// Records that a preset is built. Returns false if it is no longer wanted.
  bool accept(const Loaded& built);
  /// Records that a preset cannot be built.
  void reject(const Loaded& failed, const Diagnostic& cause);
  /// Shows an earlier preset again, since the newer one could not draw.
  void go_back(const Loaded& earlier, const Diagnostic& cause);
  /// Says why the shown preset could not draw the last frame, or with null, that it could.
  void set_draw_error(const Diagnostic* cause);
  void copy_settings(const LoadedPreset& from, ChainState& to) const;

 private:
  // These need the mutex to be held.
  void forget_order();
  void supersede_job();
  void start_job_if_due();
  void finish_job(LoadJob& job, Diagnostics& warnings);
  void apply_early_values(LoadedPreset& to, Diagnostics& warnings) const;
  void show(Loaded loaded);
  void set_error(std::optional<Diagnostic>& kept, std::optional<Diagnostic> cause);
  bool suits_device(const LoadedPreset& loaded) const;
  bool is_switching() const;

  Context context_;
  bool reloads_;
  std::function<Clock::time_point()> now_;
  std::atomic<bool> is_menu_open_ = false;

  mutable std::mutex mutex_;  // It guards all that follows.
  std::vector<AnyTarget> targets_;
  std::optional<LoadOrder> order_;  // It stays set until its preset is shown, or has failed.
  LoadOrder watched_;               // It is the latest request, as it was last opened.
  Clock::time_point next_look_;
  Loaded candidate_;
  Loaded shown_;
  enum class OnDevice { NotYet, Built, Refused } shown_on_device_ = OnDevice::NotYet;
  std::optional<Diagnostic> load_error_;
  std::optional<Diagnostic> draw_error_;
  std::uint64_t revision_ = 0;
  std::shared_ptr<LoadJob> job_;
  std::list<std::shared_ptr<LoadJob>> superseded_;
};

}  // namespace halation::runtime
