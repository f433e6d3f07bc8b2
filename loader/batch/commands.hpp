// The commands that work on many presets. See the Context methods of the same names.
#pragma once

#include "loader/context_state.hpp"

namespace halation::loader {

Result<BatchSummary> precompile(ContextState& context, const std::vector<std::string>& paths,
                                const BatchOptions& options);

Result<CacheUsage> cache_prune(ContextState& context, const std::vector<std::string>& paths,
                               const BatchOptions& options);

Result<BatchSummary> pack(ContextState& context, const std::vector<std::string>& paths,
                          const std::string& out, BatchOptions options);

}  // namespace halation::loader
