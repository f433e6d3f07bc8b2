#pragma once

#include "halation/context.hpp"

namespace halation::loader {

/// Does what Context::check does, for a caller that has searched `given_paths` itself and has found
/// the files `found`. The given paths decide which files may be quoted.
Result<BatchSummary> check_found(const Context& context, const std::vector<std::string>& found,
                                 const std::vector<std::string>& given_paths, BatchOptions options);

}  // namespace halation::loader
