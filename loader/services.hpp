#pragma once

#include <memory>

#include "cache/cache.hpp"
#include "core/tasks/scheduler.hpp"
#include "halation/context.hpp"

namespace halation::loader {

/// The parts of a context that a chain's backend may use. Copies are cheap, and keep the cache
/// and the scheduler alive.
struct Services {
  static const Services& of(const Context& context);
  /// This is for the loader's own functions that other folders call with a Context.
  static ContextState& state_of(const Context& context) { return *context.state_; }

  std::shared_ptr<cache::Cache> cache;
  std::shared_ptr<Scheduler> scheduler;
  std::string dxc_library;
};

}  // namespace halation::loader
