// Small changes to a module that keep its meaning and make it legal on some target.
#pragma once

#include "reflect/link.hpp"
#include "spirv/builder.hpp"

namespace halation::rewrites {

/// Every language and driver has words of its own, and no list of them is whole. None ends in a
/// single underscore, so every name that the author chose gets one. The binding map follows.
void protect_names(LinkedStage& stage);

/// Only Vulkan has push constants. Elsewhere the block is a second buffer: slot 1, after slot 0.
void push_constants_to_buffer(LinkedStage& stage);

/// ES has no `noperspective`. A varying that is multiplied by the position's w in the vertex stage,
/// and by gl_FragCoord.w in the fragment stage, comes out as if it had.
void cancel_perspective(spirv::Editor& module);

/// ES forbids a run-time index into an array of outputs, and glslang applies that to the colour's
/// components too. The colour is built in a variable, and written at the end.
void index_output_through_variable(spirv::Editor& module);

/// GLSL before 430 and ES 300 have no arrays of arrays, but do have arrays of structs of arrays.
void wrap_inner_arrays(spirv::Editor& module);

/// SPIRV-Cross declares a struct's bools as shorts in Metal, and converts them only in some uses.
/// They become unsigned integers, and every array of bools an array of structs of those.
void bool_members_to_integers(spirv::Editor& module);

/// Puts each element of an array of bools into a struct, for `bool_members_to_integers`.
void wrap_bools_in_arrays(spirv::Editor& module);

/// GLSL lets a function end without a value, or in a `discard`. The other languages' compilers want
/// a `return` there (X3507), which gives zero.
void return_on_every_path(spirv::Editor& module);

/// Direct3D's compiler refuses a `continue` in a switch (X3708), so that becomes a flag, a `break`
/// and a `continue` after the switch. It often crashes on a switch that holds a loop, and
/// SPIRV-Cross can lose a fall-through, so a switch with either becomes a row of `if`s.
void simplify_switches(spirv::Editor& module);

/// SPIRV-Cross takes an `out` array that is only given a constant for a lookup table, and drops the
/// store. It keeps the store of a copy.
void keep_stores_to_parameters(spirv::Editor& module);

/// GLSL's [[unroll]], [[flatten]] and their kin are hints, but HLSL's must be met.
void drop_control_flow_hints(spirv::Editor& module);

/// GLSL before 400 and ES before 320 have no `fma`, and SPIRV-Cross's stand-in can lose a bracket.
void fma_to_arithmetic(spirv::Editor& module);

/// `modf` and `frexp` write through a reference, which HLSL and Metal cannot bind to a vector's
/// component. They write to a variable of their own, which is then stored.
void write_results_to_variables(spirv::Editor& module);

/// HLSL before 6.7 cannot sample an integer texture, which has no filter and no mipmaps anyway. The
/// nearest texel is fetched, wrapped as the specialisation constant of `kFirstWrapConstant` says.
/// It comes after `gathers_to_samples`.
void integer_samples_to_fetches(spirv::Editor& module);

/// Only GLSL 400 and ES 320 gather with four offsets. Elsewhere each takes a gather of its own.
void split_gather_offsets(spirv::Editor& module);

/// HLSL has no asinh, acosh or atanh.
void inverse_hyperbolics_to_logarithms(spirv::Editor& module);

/// GLSL before 400, ES 300 and shader model 4 cannot gather, or not every component. Four samples
/// at the texels' centres give the same, under any filter and wrap mode. It comes after
/// `split_gather_offsets`. With `integers_only`, it leaves the gathers of floats.
void gathers_to_samples(spirv::Editor& module, bool integers_only = false);

/// Direct3D's compiler unrolls a loop that samples with derivatives, and fails if its bound is not
/// known (X3511). Sampling level 0 needs none, and is the same for a texture without mipmaps.
/// Returns the variables that this was done for; a function's parameter stands for any sampler.
std::set<spirv::Id> sample_level_zero_in_loops(spirv::Editor& module);

/// The same compiler keeps a loop that takes derivatives only if it is marked `[loop]`. It comes
/// after `drop_control_flow_hints`.
void keep_loops_with_derivatives(spirv::Editor& module);

/// Direct3D's compiler refuses an integer division once it can see that the divisor is 0 (X4010),
/// which GLSL only leaves undefined. Such a divisor becomes 1.
void guard_integer_divisors(spirv::Editor& module);

/// HLSL's EvaluateAttributeSnapped takes sixteenths of a pixel, and SPIRV-Cross gives it pixels.
void snap_interpolation_offsets(spirv::Editor& module);

/// Direct3D's compiler cannot write to a vector's component or a matrix's column by a run-time
/// index (X3500), but it can select between two vectors. Nor can it write so to an array in a
/// struct, which is therefore copied out and back. Reading a varying's column by such an index
/// gives invalid bytecode (X8000), so that selects too. It comes after
/// `write_results_to_variables`.
void select_indexed_components(spirv::Editor& module);

/// GLSL leaves an index past the end undefined, but an HLSL compiler refuses the whole shader once
/// unrolling shows it one. Such an index into an array, a matrix or a vector becomes the nearest.
/// It comes after `select_indexed_components`, which drops a write past a vector's end.
void clamp_indices(spirv::Editor& module);

/// HLSL takes braces only in a declaration, and SPIRV-Cross may move a value's declaration away
/// from it. An array or a struct that is filled part by part needs none.
void build_aggregates_in_variables(spirv::Editor& module);

}  // namespace halation::rewrites
