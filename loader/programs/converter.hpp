// The program that takes the copy program's place in a chain that converts between colour spaces,
// swaps its input's red and blue, or averages its input down by a factor other than 2.
// Few chains need the converter, so it is compiled on first use rather than with every preset.
#pragma once

#include "halation/context.hpp"

namespace halation::loader {

/// The converter binds what the copy program binds, and has runtime::ConverterValues as its
/// parameters.
Result<CompiledPass<AnyTarget>> compile_converter(const Context& context, AnyTarget target);

}  // namespace halation::loader
