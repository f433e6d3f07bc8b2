#pragma once

#include <cstddef>

namespace halation::test {

/// Calls of operator new on this thread.
std::size_t allocations_so_far();

}  // namespace halation::test
