// Bakes some passes of a compiled preset again, as a chain does while it runs.
#pragma once

#include "halation/context.hpp"
#include "loader/origin.hpp"
#include "reflect/interface.hpp"

namespace halation::loader {

/// Narrows a load to some of a preset's passes.
struct PassSelection {
  std::map<std::uint32_t, reflect::BakedSizes> passes{};  ///< Each has the sizes to bake into it.
  bool is_cached = true;                    ///< If not, new programs are kept out of the cache.
  std::optional<BorderEmulation> border{};  ///< It is set for a device without border clamp.
};

using RebakedPasses = std::map<std::uint32_t, Result<CompiledPass<AnyTarget>>>;

/// Returns each selected pass with `values` as its constants, or else why it does not compile. The
/// call itself fails only if it is cancelled or the system fails. A pack's passes keep
/// the values that they were packed with.
Result<RebakedPasses> rebake(const Context& context, Preset preset, AnyTarget target,
                             const reflect::BakedValues& values, const PassSelection& selection,
                             const std::atomic<bool>* cancel = nullptr);

}  // namespace halation::loader
