#pragma once

#include "spirv/module.hpp"

namespace halation::spirv {

/// The memory model, the variables and the memory accesses, as lines for people to read.
std::vector<std::string> describe(const Module& module);

}  // namespace halation::spirv
