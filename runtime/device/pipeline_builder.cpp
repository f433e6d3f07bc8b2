#include "runtime/device/pipeline_builder.hpp"

namespace halation::runtime {

PipelineBuilder::PipelineBuilder(Backend& backend, const loader::Services& services)
    : workshop_{backend, services, {}} {
  if (const std::string driver = backend.driver_identity(); !driver.empty())
    workshop_.cache.emplace(services, driver);
}

std::shared_ptr<BuiltProgram> PipelineBuilder::share(
    const std::shared_ptr<const targets::AnyProgram>& source, AnyTarget target) {
  std::erase_if(programs_, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<BuiltProgram>& known = programs_[source.get()];
  std::shared_ptr<BuiltProgram> program = known.lock();
  if (!program) known = program = std::make_shared<BuiltProgram>(BuiltProgram{source, target});
  return program;
}

std::shared_ptr<BuildJob> PipelineBuilder::new_job(BuildJob::Goal goal, bool is_cached) {
  sweep();
  return jobs_.emplace_back(std::make_shared<BuildJob>(workshop_, goal, is_cached));
}

void PipelineBuilder::sweep() {
  std::erase_if(jobs_, [](const auto& job) { return job.use_count() == 1 && job->is_done(); });
}

bool PipelineBuilder::finish_optimizing() {
  if (optimizer_ && !optimizer_->is_done()) return false;
  // If this fails, the unoptimised code goes on drawing the same picture.
  if (optimizer_) (void)optimizer_->finish();
  optimizer_.reset();
  return true;
}

void PipelineBuilder::start_optimizing(const std::shared_ptr<BuiltProgram>& program,
                                       bool is_cached) {
  program->is_final = true;
  const std::shared_ptr<BuildJob> job = new_job(BuildJob::Goal::Optimized, is_cached);
  job->add(0, program, {});
  for (const auto& [state, pipeline] : program->pipelines) job->add(0, program, state);
  job->start(Priority::Idle);
  optimizer_ = job;
}

}  // namespace halation::runtime
