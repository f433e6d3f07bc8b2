#pragma once

#include <string>
#include <vector>

#include "core/errors.hpp"

namespace halation::bench {

/// Each benchmark program defines this. `words` is its command line, from the program's own name.
Result<> run(const std::vector<std::string>& words);

}  // namespace halation::bench
