// The commands that work on many presets. See the Context methods of the same names.
#pragma once

#include "loader/context_state.hpp"

namespace halation::loader {

Result<BatchSummary> precompile(ContextState& context, const std::vector<std::string>& paths,
                                const BatchOptions& options);

Result<CacheUsage> cache_prune(ContextState& context, const std::vector<std::string>& paths,
                               const BatchOptions& options);

Result<BatchSummary> pack(ContextState& context, const std::vector<std::string>& paths,
                          const std::string& out, const BatchOptions& options);

/// If the bytes will be written to a `destination`, it fails for a preset that reads that file.
Result<BatchSummary> pack_to_memory(ContextState& context, const std::vector<std::string>& paths,
                                    std::string& out, BatchOptions options,
                                    const std::string& destination = {});

}  // namespace halation::loader
