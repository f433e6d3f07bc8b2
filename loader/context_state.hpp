// What a Context holds. Only the loader includes this; other folders get Services.
#pragma once

#include <atomic>

#include "loader/services.hpp"

namespace halation {

struct ContextState {
  explicit ContextState(ContextOptions given);
  /// Shares another context's cache and scheduler. `complete` must have its defaults filled in.
  ContextState(ContextOptions complete, loader::Services shared)
      : options(std::move(complete)), services(std::move(shared)) {}

  static ContextState& of(const Context& context) { return *context.state_; }

  cache::Cache& cache() const { return *services.cache; }
  Scheduler& scheduler() const { return *services.scheduler; }
  void log(const Diagnostics& diagnostics) const;

  /// These have every default filled in. `log` is never empty, and a mutex serialises its calls.
  const ContextOptions options;
  const loader::Services services;
  std::atomic<std::uint64_t> cache_hits = 0;
  std::atomic<std::uint64_t> cache_misses = 0;
  std::atomic<std::uint64_t> shaders_compiled = 0;
  std::atomic<std::uint64_t> shaders_parsed = 0;
};

}  // namespace halation
