#pragma once

#include "halation/spirv.hpp"

namespace halation::spirv {

/// Returns the memory model, the variables and the memory accesses, as lines for people to read.
std::vector<std::string> describe(const Module& module);

}  // namespace halation::spirv
