#include "runtime/device/pipeline_builder.hpp"

namespace halation::runtime {

PipelineBuilder::PipelineBuilder(Backend& backend, const loader::Services& services,
                                 const std::function<void()>& wake)
    : workshop_{backend, services, {}, wake} {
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

std::shared_ptr<BuildJob> PipelineBuilder::new_job(BuildJob::Goal goal) {
  sweep();
  return jobs_.emplace_back(std::make_shared<BuildJob>(workshop_, goal));
}

void PipelineBuilder::sweep() {
  std::erase_if(jobs_, [](const auto& job) { return job.use_count() == 1 && job->is_done(); });
}

}  // namespace halation::runtime
