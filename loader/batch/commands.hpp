// The commands that work on many presets. See the Context methods of the same names.
#pragma once

#include "loader/context_state.hpp"

namespace halation::loader {

/// An entry that a later folder adds to the cache or to a pack.
struct Extra {
  Digest key;
  std::function<Result<std::string>()> make;
};

/// Returns the further entries of a preset, for one of the batch's targets.
using Extras = std::function<Result<std::vector<Extra>>(const Preset&, AnyTarget)>;

Result<BatchSummary> precompile(ContextState& context, const std::vector<std::string>& paths,
                                const BatchOptions& options, const Extras& extras = {});

Result<CacheUsage> cache_prune(ContextState& context, const std::vector<std::string>& paths,
                               const BatchOptions& options, const Extras& extras = {});

Result<BatchSummary> pack(ContextState& context, const std::vector<std::string>& paths,
                          const std::string& out, const BatchOptions& options,
                          const Extras& extras = {});

/// If the bytes will be written to a `destination`, it fails for a preset that reads that file.
Result<BatchSummary> pack_to_memory(ContextState& context, const std::vector<std::string>& paths,
                                    std::string& out, BatchOptions options,
                                    const std::string& destination = {}, const Extras& extras = {});

}  // namespace halation::loader
