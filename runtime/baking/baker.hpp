// Decides when a chain bakes, and which programs draw each frame. docs/baking.md gives the
// rules.
#pragma once

#include "runtime/baking/bake_job.hpp"

namespace halation::runtime {

/// Without `auto_bake`, it has the preset's own programs as its only bake.
class Baker {
 public:
  /// `settings` must be brought up to date before each call. `images` is null if the host carries
  /// out the plans.
  Baker(const Context& context, const Planner& planner, const Settings& settings, Device& device,
        ImageTable* images);

  /// Begins to build what does not depend on the values that the host has yet to set.
  Result<> start();

  /// Advances the first bake, or whichever is under way.
  Result<> prepare(Wait wait);
  bool is_ready() const { return !shared_.bakes.empty(); }
  /// Builds for the values that changed while the first bake was under way, so that the first frame
  /// need not. Returns true once that is done. Call it after each `prepare` that ends ready.
  Result<bool> catch_up(Wait wait);

  /// Returns the programs for a frame. They stay valid until the next call.
  Result<const Bake*> bake_for(const Frame& frame);
  /// Returns the settings to draw those programs with. While a changed value waits for its
  /// programs, the old value is kept, since baked code may also read it as a uniform.
  const Settings& settings_for(const Bake& bake);
  bool is_fully_baked() const { return is_fully_baked_; }

  /// If one of the last frame's baked programs caused the failure, drops it and returns true.
  bool recover_from(const Diagnostic& failure);

  /// Has the first bake built for frames like this one.
  void expect(const Frame& frame) { shared_.frame = frame; }

 private:
  Constants constants(bool is_final) const;
  bool has_first_values() const;
  void watch_for_changes(const Frame& frame);
  Result<> advance_urgent_job(Wait wait);
  void advance_background_job(Wait wait);
  void start_background_job();
  Result<> advance(std::optional<BakeJob>& job, Wait wait);
  Bake* best_bake();
  Bake* latest_bake();

  BakeState shared_;
  const Settings& settings_;
  Settings delayed_settings_;
  const Policy& policy_;
  std::vector<bool> is_read_;     // Says for each parameter whether a pass reads it.
  std::vector<bool> is_touched_;  // Says whether it has changed since the first frame.
  std::vector<float> last_values_;
  FrameSizes sizes_{};
  std::uint64_t frames_ = 0;
  std::uint64_t rested_ = 0;  // Microseconds of play since the last change.
  std::uint64_t rest_needed_;
  bool has_baked_sizes_ = false;
  bool has_failed_in_background_ = false;
  bool is_fully_baked_ = false;
  Bake* current_ = nullptr;
  std::optional<BakeJob> urgent_job_;  // It makes programs that a frame is waiting for.
  std::optional<BakeJob> background_job_;
};

}  // namespace halation::runtime
