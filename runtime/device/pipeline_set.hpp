#pragma once

#include "runtime/device/pipeline_builder.hpp"

namespace halation::runtime {

struct PipelineOrder {
  /// Plans like those that will be drawn. There is at least one, and they differ only in sizes.
  std::vector<FramePlan> rehearsals;
  AnyTarget target;
  std::uint32_t copy_program;  ///< Any frame may need this program, so it is always compiled.
  bool is_measured;  ///< The chain has better programs to come, so DriverHabits should learn from
                     ///< these.
  Priority priority;
  /// Places a failure on the pass and the shader behind a program.
  std::function<Diagnostic(std::uint32_t program, Diagnostic)> blame;
};

/// The pipelines and textures that one set of a chain's programs draws with. What other threads can
/// make, they start on at once. Destroying the set cancels that work without waiting.
class PipelineSet {
 public:
  PipelineSet(PipelineBuilder& builder, ImageTable& images, PipelineOrder order);
  PipelineSet(const PipelineSet&) = delete;
  PipelineSet& operator=(const PipelineSet&) = delete;
  ~PipelineSet();

  /// Advances the building, and returns true once all is ready.
  Result<bool> prepare(Wait wait);

  /// Returns whether a driver whose compiling is Unobservable has had time for a prepared set.
  bool has_settled() const;

  /// Returns a prepared set's pipeline for a draw, and builds it if no rehearsal foresaw it.
  Result<BuiltPipeline*> pipeline_for(Draw draw);
  /// Appends the rehearsed draws whose pipelines have never drawn, unless `frame` draws their
  /// programs.
  void find_cold_draws(const FramePlan& frame, std::vector<Draw>& draws,
                       std::vector<BuiltPipeline*>& pipelines);
  /// Has DriverHabits count a pipeline that is about to draw. Returns whether the pipeline was new.
  bool count_draw(BuiltPipeline& pipeline);
  /// Has FXC optimise all of the bytecode, and swaps it in together once no frame would stall for
  /// that. Call it before each frame.
  void optimize(bool hides_wait);

 private:
  const std::shared_ptr<BuiltProgram>& program_of(const FramePlan& plan, std::uint32_t number);
  Result<BuiltPipeline*> start_pipeline(Draw draw);
  template <class Call>
  auto stalling_for(BuiltPipeline& pipeline, Call call);
  bool has_settled_since(Clock::time_point built) const;
  Result<bool> build_on_this_thread(Wait wait);
  Diagnostic blamed(Diagnostic failure) const;

  PipelineBuilder& builder_;
  Backend& backend_;
  ImageTable& images_;
  PipelineOrder order_;
  std::map<const void*, std::shared_ptr<BuiltProgram>> programs_;  // A key is a source's address.
  std::shared_ptr<BuildJob> job_;
  Result<> job_outcome_;
  std::vector<Draw> draws_;
  std::size_t started_draws_ = 0;
  std::size_t finished_draws_ = 0;
  std::optional<Clock::time_point> built_at_;  // The driver got the current programs then.
  bool has_started_optimizing_ = false;
  std::shared_ptr<BuildJob> optimizer_;
  std::optional<Clock::time_point> optimized_at_;
};

}  // namespace halation::runtime
