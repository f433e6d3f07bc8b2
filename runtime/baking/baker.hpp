// Decides when a chain bakes, and which programs draw each frame. docs/baking.md gives the
// rules. The first is that after the first picture, no frame waits for work that the user did not
// just ask for.
#pragma once

#include "runtime/baking/bake_job.hpp"
#include "runtime/baking/size_memory.hpp"

namespace halation::runtime {

/// Without `auto_bake`, it has the preset's own programs as its only bake.
class Baker {
 public:
  /// `settings` must be brought up to date before each call. `images` is null if the host carries
  /// out the plans. `textures` decodes those of the preset's images that have no pixels.
  Baker(const Context& context, Planner& planner, const Settings& settings, Device& device,
        ImageTable* images, std::shared_ptr<loader::TextureStore> textures);

  /// Begins to build what does not depend on the values that the host has yet to set.
  Result<> start();

  /// Advances the first bakes, or whichever are under way.
  Result<> prepare(Wait wait);
  bool is_ready() const { return has_first_bakes_ && !shared_.bakes.empty(); }
  /// Builds for the values that changed while the first bakes were under way, so that the first
  /// frame need not. Returns true once that is done. Call it after each `prepare` that ends ready.
  Result<bool> catch_up(Wait wait);

  /// Returns the programs for a frame. They stay valid until the next call.
  Result<const Bake*> bake_for(const Frame& frame);
  /// Returns the settings to draw those programs with. While a changed value waits for its
  /// programs, the old value is kept, since baked code may also read it as a uniform.
  const Settings& settings_for(const Bake& bake);
  /// Returns whether the user would not notice if that frame waited for the driver.
  bool hides_wait() const { return hides_wait_; }
  /// Returns the other pipelines, which that frame should warm up if they are still cold.
  std::span<PipelineSet* const> sets_to_warm_up() const { return sets_to_warm_up_; }
  bool is_fully_baked() const { return is_fully_baked_; }

  /// If the last frame's optimised draws or one of its baked programs may have caused the failure,
  /// drops those and returns true.
  bool recover_from(const Diagnostic& failure);

  /// From now on, the chain draws no optimised bake, and bakes its sizes without the optimiser.
  void stop_optimizing();
  /// Makes every frame wait for the bake of all its values and sizes. It suits a frame that is
  /// saved rather than shown.
  void bake_fully_at_once() { is_eager_ = has_asked_memory_ = policy_.bakes; }

  /// Has the first bakes built for frames like this one.
  void expect(const Frame& frame) { shared_.frame = frame; }

 private:
  using Job = std::optional<BakeJob>;

  Constants constants(bool is_final) const;
  void watch_for_changes(const Frame& frame);
  void count_rest(bool has_resized, std::uint32_t microseconds);
  void touch(std::size_t parameter);
  Result<> advance_first_bakes(Wait wait);
  Result<> advance_urgent_job(Wait wait);
  void start_background_jobs();
  void advance_background_jobs(Wait wait);
  void advance_in_background(Job& job, Wait wait, bool may_stall);
  void adopt(Job& job);
  bool suits_frame(const Bake& bake) const;
  Bake* best_bake();
  Bake* bake_to_warm_up();
  Bake* latest_bake();

  BakeState shared_;
  const Settings& settings_;
  Settings delayed_settings_;
  const Policy& policy_;
  SizeMemory memory_;
  std::vector<bool> is_touched_;  // Says for each parameter whether it has changed.
  std::vector<float> last_values_;
  FrameSizes sizes_{};
  std::uint64_t frames_ = 0;
  std::uint64_t rested_ = 0;  // Microseconds since the last change.
  std::uint64_t rest_needed_;
  bool is_idle_ = false;  // The game is paused, or a menu is open.
  bool hides_wait_ = true;
  bool is_eager_ = false;
  bool has_first_bakes_ = false;
  bool lacks_fallback_ = false;
  bool has_remembered_sizes_ = false;  // The sizes of `final_job_` are in `memory_`.
  bool has_failed_in_background_ = false;
  bool has_live_job_failed_ = false;  // A baked program may lack the code that was at fault.
  bool is_fully_baked_ = false;
  Bake* current_ = nullptr;
  std::vector<PipelineSet*> sets_to_warm_up_;
  bool has_asked_memory_ = false;
  Task<std::optional<FrameSizes>> recall_;

  Job urgent_job_;  // It makes programs that a frame is waiting for.
  // No frame needs the other jobs.
  Job fallback_job_;  // It bakes the values that have never changed, for any sizes.
  Job final_job_;     // It bakes every value and size.
  Job live_job_;      // It builds the preset's own programs, with which any slider can move.
};

}  // namespace halation::runtime
