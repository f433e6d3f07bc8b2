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

  std::shared_ptr<cache::Cache> cache;
  std::shared_ptr<Scheduler> scheduler;
  std::string dxc_library;
};

}  // namespace halation::loader
