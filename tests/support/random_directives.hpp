#pragma once

#include <cstdint>
#include <string>

namespace halation::test {

/// Returns a #version line, and then random directives, macros and tokens. Most are well formed.
std::string random_directives(std::uint32_t seed);

}  // namespace halation::test
