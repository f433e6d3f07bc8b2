// Builds a Direct3D chain's programs. HLSL is first compiled without FXC's optimiser, which is
// quick, and the optimised code takes over when it is ready.
#pragma once

#include <compare>
#include <map>

#include "core/tasks/background_task.hpp"
#include "loader/programs/bytecode.hpp"
#include "runtime/backend.hpp"
#include "runtime/shared/direct3d/api.hpp"
#include "runtime/shared/object_pool.hpp"

namespace halation::runtime::direct3d {

/// What a pipeline depends on, beside its program.
struct TargetState {
  DXGI_FORMAT format = DXGI_FORMAT_UNKNOWN;
  bool masks_alpha = false;

  auto operator<=>(const TargetState&) const = default;
};

/// A backend's objects for drawing with one program and one TargetState.
struct Pipeline {
  virtual ~Pipeline() = default;
};
using PipelineResult = Result<std::shared_ptr<const Pipeline>>;

/// What each backend does for the code here.
class Builder {
 public:
  virtual ~Builder() = default;

  /// If this is true, `make_pipeline` is called on worker threads.
  virtual bool is_free_threaded() const = 0;
  /// Returns the state of the pipeline that a draw needs, or nothing if that is not known yet.
  virtual std::optional<TargetState> target_for(const FramePlan& plan, const Step& step) const = 0;
  virtual PipelineResult make_pipeline(const BindingMap& bindings, const loader::Bytecode& code,
                                       TargetState target) const = 0;
  /// Creates one texture that the plan needs. Returns true if none was missing.
  virtual Result<bool> prepare_texture(const FramePlan& plan) = 0;
};

/// All sets with the same code share this. Only the chain's own thread touches it.
struct SharedProgram {
  explicit SharedProgram(std::shared_ptr<const targets::AnyProgram> given)
      : source(std::move(given)) {}

  std::shared_ptr<const targets::AnyProgram> source;
  std::shared_ptr<const loader::Bytecode> code{};
  bool is_final = false;  ///< The code is optimised, or cannot be.
  std::map<TargetState, std::shared_ptr<const Pipeline>> pipelines{};
};

/// What a backend's program sets share.
struct ProgramFactory {
  Builder& builder;
  loader::Services services;
  const ChainDescription* chain = nullptr;
  ObjectPool<const void*, SharedProgram> programs{};
};

/// Builds some programs on another thread, and then hands them over.
class BuildJob {
 public:
  enum class Goal { Drawable, Optimized };

  BuildJob(const ProgramFactory& factory, Goal goal, bool is_cached)
      : factory_(factory), goal_(goal), is_cached_(is_cached) {}

  /// Asks for a program's code, and for its pipeline for `target` if one is given.
  void add(std::uint32_t number, const std::shared_ptr<SharedProgram>& program,
           std::optional<TargetState> target);
  Result<> start();
  bool is_done() const { return task_.is_done(); }
  /// Cancels the work without waiting, and returns true once it has stopped.
  bool wind_down() {
    task_.cancel();
    return is_done();
  }
  /// Waits for the work, and puts what it made into the programs. An error names the pass.
  Result<> finish();

 private:
  struct Order {
    std::uint32_t number;
    std::shared_ptr<SharedProgram> program;
    std::shared_ptr<const loader::Bytecode> code;
    std::map<TargetState, PipelineResult> pipelines{};
  };

  Result<> compile(const std::atomic<bool>& is_cancelled);
  void make_pipelines(Order& order) const;

  const ProgramFactory& factory_;
  Goal goal_;
  bool is_cached_;
  std::vector<Order> orders_;
  BackgroundTask task_;  // It comes last, so that it ends before what it uses.
};

class Programs final : public ProgramSet {
 public:
  /// Begins to build what `sample` draws with, and the copy program.
  static Result<std::shared_ptr<ProgramSet>> build(ProgramFactory& factory, FramePlan sample,
                                                   bool is_cached);
  Programs(ProgramFactory& factory, FramePlan sample, bool is_cached);

  Result<bool> prepare(Wait wait) override;
  void cancel() override;

  /// Returns a prepared set's pipeline for a draw. If it does not exist yet, this builds it.
  PipelineResult pipeline(const FramePlan& plan, const Step& draw);

  /// Moves the optimising on, one program at a time, so that it takes little from the game. Call it
  /// after each frame. `job` belongs to the backend, whose sets take turns with it.
  void optimize(std::optional<BuildJob>& job);

 private:
  ProgramFactory& factory_;
  FramePlan sample_;
  bool is_cached_;
  std::vector<std::shared_ptr<SharedProgram>> programs_;
  Result<> status_;
  std::optional<BuildJob> first_job_;
};

}  // namespace halation::runtime::direct3d
