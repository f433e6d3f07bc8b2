#pragma once

#include "runtime/device/build_job.hpp"

namespace halation::runtime {

/// Owns a device's jobs, and lets its chains share what is built from the same program.
class PipelineBuilder {
 public:
  PipelineBuilder(Backend& backend, const loader::Services& services);

  const Workshop& workshop() const { return workshop_; }

  /// What is built from a program lasts for as long as somebody holds the result.
  std::shared_ptr<BuiltProgram> share(const std::shared_ptr<const targets::AnyProgram>& source,
                                      AnyTarget target);
  /// The builder holds a job until it has ended, so letting go of one never waits.
  std::shared_ptr<BuildJob> new_job(BuildJob::Goal goal, bool is_cached);
  /// Frees the jobs that have ended, unless somebody else still holds them.
  void sweep();

  /// Hands over the optimised code that is ready, if any. Returns true if no program is being
  /// optimised. Only one is at a time, so that it takes little from the game.
  bool finish_optimizing();
  void start_optimizing(const std::shared_ptr<BuiltProgram>& program, bool is_cached);

 private:
  Workshop workshop_;
  std::map<const void*, std::weak_ptr<BuiltProgram>> programs_;  // A key is a source's address.
  std::vector<std::shared_ptr<BuildJob>> jobs_;
  std::shared_ptr<BuildJob> optimizer_;
};

}  // namespace halation::runtime
