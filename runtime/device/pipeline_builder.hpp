#pragma once

#include "runtime/device/build_job.hpp"
#include "runtime/device/driver_habits.hpp"

namespace halation::runtime {

/// Owns a device's jobs, and lets its chains share what is built from the same program.
class PipelineBuilder {
 public:
  PipelineBuilder(Backend& backend, const loader::Services& services,
                  const std::function<void()>& wake);

  const Workshop& workshop() const { return workshop_; }
  DriverHabits& habits() { return habits_; }

  /// What is built from a program lasts for as long as somebody holds the result.
  std::shared_ptr<BuiltProgram> share(const std::shared_ptr<const targets::AnyProgram>& source,
                                      AnyTarget target);
  /// The builder holds a job until it has ended, so letting go of one never waits.
  std::shared_ptr<BuildJob> new_job(BuildJob::Goal goal);
  /// Frees the jobs that have ended, unless somebody else still holds them.
  void sweep();

 private:
  Workshop workshop_;
  DriverHabits habits_{workshop_.backend, workshop_.services};
  std::map<const void*, std::weak_ptr<BuiltProgram>> programs_;  // A key is a source's address.
  std::vector<std::shared_ptr<BuildJob>> jobs_;
};

}  // namespace halation::runtime
