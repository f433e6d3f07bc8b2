#pragma once

#include "loader/services.hpp"
#include "runtime/frame/planner.hpp"

namespace halation::runtime {

/// Remembers in the cache which sizes a preset was baked for, so that a game that is started again
/// can begin with those programs. `values` has one for each parameter.
class SizeMemory {
 public:
  SizeMemory(const Context& context, const CompiledPreset<AnyTarget>& compiled)
      : services_(loader::Services::of(context)), compiled_(compiled) {}

  using Entries = std::array<std::pair<Digest, std::string>, 2>;

  /// Returns what `remember` stores.
  Entries entries_for(std::span<const float> values, const FrameSizes& sizes) const;
  void remember(std::span<const float> values, const FrameSizes& sizes) const;

  /// Starts to look up the sizes to begin with. Those are `expected` if they were ever baked with
  /// these values, and otherwise the latest that were. The task is empty if nothing is ever stored.
  Task<std::optional<FrameSizes>> recall(std::span<const float> values,
                                         std::optional<FrameSizes> expected,
                                         const std::function<void()>& on_done) const;

 private:
  Digest key_for(std::span<const float> values) const;

  const loader::Services& services_;
  const CompiledPreset<AnyTarget>& compiled_;
};

}  // namespace halation::runtime
