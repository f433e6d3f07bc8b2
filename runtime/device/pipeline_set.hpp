#pragma once

#include "runtime/device/pipeline_builder.hpp"

namespace halation::runtime {

struct PipelineOrder {
  /// Plans like those that will be drawn. There is at least one, and they differ only in sizes.
  std::vector<FramePlan> rehearsals;
  AnyTarget target;
  std::uint32_t copy_program;  ///< Any frame may need this program, so it is always compiled.
  bool is_cached;              ///< If not, nothing that is built is stored.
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

  /// Returns a prepared set's pipeline for a draw, and builds it if no rehearsal foresaw it.
  Result<Handle> pipeline_for(Draw draw);
  /// Moves on the optimising of bytecode. Call it after each frame.
  void optimize();

 private:
  const std::shared_ptr<BuiltProgram>& program_of(const FramePlan& plan, std::uint32_t number);
  Result<Handle> start_pipeline(Draw draw);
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
};

}  // namespace halation::runtime
