// Small changes to a module that keep its meaning and make it legal on some target.
#pragma once

#include "reflect/link.hpp"

namespace halation::rewrites {

/// Every language and driver has words of its own, and no list of them is whole. None ends in a
/// single underscore, so every name that the author chose gets one. The binding map follows.
void protect_names(LinkedStage& stage);

/// Only Vulkan has push constants. Elsewhere the block is a second buffer: slot 1, after slot 0.
void push_constants_to_buffer(LinkedStage& stage);

}  // namespace halation::rewrites
