#pragma once

#include <list>

#include "loader/parameters.hpp"
#include "runtime/baking/bake_order.hpp"
#include "runtime/baking/constants.hpp"
#include "runtime/device/device.hpp"

namespace halation::runtime {

/// One set of programs that a chain can draw with.
struct Bake {
  Constants constants;
  std::vector<PassConstants> pass_constants{};
  Passes passes{};
  /// If this is set, it is drawn, and `passes` are only those of another bake.
  std::shared_ptr<const OptimizedDraws> optimized{};
  std::shared_ptr<PipelineSet> pipelines{};  ///< It is null if the host carries out the plans.
  std::uint64_t last_usable = 0;             ///< The number of the last frame that it suited.
  bool was_drawn = false;
};

/// What a chain's bake jobs share. It outlives them.
struct BakeState {
  Context context;
  Planner& planner;
  const Settings& settings;
  Device& device;
  ImageTable* images;  ///< It is null if the host carries out the plans.
  std::shared_ptr<loader::TextureStore> textures;  ///< It is null if they are all decoded.
  std::optional<Frame> frame{};                    ///< The latest frame.
  /// The preset's own passes. An outline is replaced when a bake first needs its code.
  Passes own = planner.compiled().passes;
  std::list<Bake> bakes{};
  /// Says for each parameter whether a pass reads it.
  std::vector<bool> is_read = loader::used_parameters(planner.compiled());
  std::vector<bool> is_unbakeable = std::vector<bool>(planner.compiled().passes.size());
  /// Bakes with sizes are optimised. Once this is false, it stays so.
  bool optimizes = planner.setup().options.auto_bake && planner.setup().policy.may_change_graph &&
                   device.traits().runs_any_program;

  /// Returns whether pipelines are built before a frame gets their programs.
  bool builds_ahead() const { return images != nullptr || device.traits().prepare; }
  void warn(std::string_view what, Diagnostic cause) const;
  /// Records that a baked pass failed, so that later bakes use the preset's own program for it.
  void give_up_on(std::uint32_t pass, Diagnostic cause);
  /// If `failure` is that of a baked pass among `passes`, gives up on it and returns true.
  bool give_up_if_baked(const Diagnostic& failure, const Passes& passes);
};

/// Makes one Bake: it compiles on another thread, and then has the device build. A pass that an
/// earlier bake has is reused, and one that fails is left unbaked. If the optimised draws fail, the
/// passes are baked instead. Destroying the job cancels its
/// work without waiting.
class BakeJob {
 public:
  BakeJob(BakeState& shared, Constants constants, Priority priority);

  const Constants& constants() const { return bake_.constants; }

  /// Returns true once Halation's own part is done, which never involves the driver.
  Result<bool> compile(Wait wait);
  /// Hands the compiled passes to the device. `build` does so at its first call.
  void start_building();
  /// Returns true once the bake is ready to be taken. It fails only if an unbaked program does.
  Result<bool> build(Wait wait);
  /// Returns whether the driver has had time to finish what it does unseen after `build`.
  bool has_settled() const { return !bake_.pipelines || bake_.pipelines->has_settled(); }
  Bake take() { return std::move(bake_); }

 private:
  void start_optimizing();
  Result<bool> finish_optimizing(Wait wait);
  void share_programs(OptimizedDraws& optimized) const;
  Result<> give_up_optimizing(const Diagnostic& cause);
  void start_baking();
  void reuse_earlier_passes();
  bool can_be_drawn() const;
  void start_compiling();
  Result<bool> advance_building(Wait wait);
  void drop_failed_passes();
  std::vector<Frame> frames_to_rehearse() const;
  void accept(const BakeOutcome& outcome);

  BakeState& shared_;
  Bake bake_;
  loader::PassSelection missing_;
  Priority priority_;
  Task<OptimizeOutcome> optimizer_;
  Task<BakeOutcome> compiler_;
  Task<> host_builder_;                            // It calls a custom host's `prepare`.
  std::shared_ptr<PipelineSet> failed_pipelines_;  // The next try shares those that were built.
};

}  // namespace halation::runtime
