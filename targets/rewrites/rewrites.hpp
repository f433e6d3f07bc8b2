// Small changes to a module that keep its meaning and make it legal on some target.
#pragma once

#include "reflect/variant.hpp"
#include "spirv/builder.hpp"
#include "targets/samplers.hpp"

namespace halation::targets::rewrites {

/// Appends an underscore to every name that the author chose, and updates the binding map. Each
/// language and driver reserves its own words and no list of them is complete, but none ends in a
/// single underscore.
void protect_names(reflect::VariantStage& stage);

/// Turns the push constant block into a uniform buffer, since only Vulkan has push constants. It
/// takes slot 1, and the uniform block takes slot 0.
void push_constants_to_buffer(reflect::VariantStage& stage);

/// Emulates clamp_to_border for samplers that clamp to the edge instead. Each sample and each
/// gather from one of `borders` is faded as the border would fade it.
void emulate_borders(spirv::Editor& module, const Borders& borders);

/// Emulates `noperspective`, which ES lacks. The varying is multiplied by the position's w in the
/// vertex stage, and by gl_FragCoord.w in the fragment stage.
void cancel_perspective(spirv::Editor& module);

/// ES forbids a run-time index into an array of outputs, and glslang applies that to the colour's
/// components too. The colour is built in a variable, and written at the end.
void index_output_through_variable(spirv::Editor& module);

/// Turns arrays of arrays into arrays of structs of arrays. GLSL before 430 and ES 300 have only
/// the latter.
void wrap_inner_arrays(spirv::Editor& module);

/// SPIRV-Cross declares a struct's bools as shorts in Metal, and converts them only in some uses.
/// This turns them into unsigned integers, after wrapping the elements of every bool array in a
/// struct.
void bool_members_to_integers(spirv::Editor& module);

/// Puts each element of an array of bools into a struct, for `bool_members_to_integers`.
void wrap_bools_in_arrays(spirv::Editor& module);

/// GLSL lets a function end without a value, or in a `discard`. The other languages' compilers
/// require a `return` there (X3507), so this adds one that returns zero.
void return_on_every_path(spirv::Editor& module);

/// Replaces each OpPhi with a variable, which its predecessor blocks write.
void phis_to_variables(spirv::Editor& module);

/// Direct3D's compiler rejects a `continue` in a switch (X3708), so that becomes a flag, a `break`
/// and a `continue` after the switch. It often crashes on a switch that holds a loop, and
/// SPIRV-Cross can lose a fall-through, so a switch with either becomes a series of `if`s.
void simplify_switches(spirv::Editor& module);

/// SPIRV-Cross mistakes an `out` array that is only assigned a constant for a lookup table, and
/// drops the store. This stores a copy of the constant instead, which it keeps.
void keep_stores_to_parameters(spirv::Editor& module);

/// Removes [[unroll]], [[flatten]] and the like. They are hints in GLSL, but requirements in HLSL.
void drop_control_flow_hints(spirv::Editor& module);

/// GLSL before 400 and ES before 320 have no `fma`, and SPIRV-Cross's replacement can drop
/// parentheses.
void fma_to_arithmetic(spirv::Editor& module);

/// `modf` and `frexp` write through a reference, which HLSL and Metal cannot bind to a vector's
/// component. This makes them write to a temporary variable, which is then stored.
void write_results_to_variables(spirv::Editor& module);

/// WGSL, and HLSL before 6.7, cannot sample an integer texture, which has no filter and no mipmaps
/// anyway. This fetches the nearest texel instead. `wraps` has the wrap mode of each slot that does
/// not clamp to the border. Run it after `gathers_to_samples`.
void integer_samples_to_fetches(spirv::Editor& module, const std::map<std::uint32_t, Wrap>& wraps);

/// Splits a gather with four offsets into four gathers. Only GLSL 400, ES 320 and later have the
/// former.
void split_gather_offsets(spirv::Editor& module);

/// Turns `intBitsToFloat` of a constant into a literal. Neural networks give their weights that
/// way, and Direct3D's compiler takes many minutes over thousands of such calls.
void fold_float_bits(spirv::Editor& module);

/// HLSL has no asinh, acosh or atanh.
void inverse_hyperbolics_to_logarithms(spirv::Editor& module);

/// Replaces a gather with four samples at the texels' centres, which give the same result under any
/// filter and wrap mode. GLSL before 400, ES 300 and shader model 4 cannot gather, or cannot gather
/// every component. With `integers_only`, gathers from float textures are kept. Run it after
/// `split_gather_offsets`.
void gathers_to_samples(spirv::Editor& module, bool integers_only = false);

/// Direct3D's compiler unrolls a loop that samples with derivatives, and fails if its bound is not
/// known (X3511). This samples level 0 instead, which needs no derivatives and gives the same
/// result for a texture without mipmaps.
void sample_level_zero_in_loops(spirv::Editor& module);

/// SPIRV-Cross may nest a loop's body in an `if` whose `else` leaves the loop. Direct3D's compiler
/// then silently loses a write to an array that comes before a `break` in that body. In a loop that
/// has a `break` and may write to an array, this turns the test into an `if` that only breaks.
void end_loops_with_breaks(spirv::Editor& module);

/// Marks each loop that takes derivatives as `[loop]`, or Direct3D's compiler would unroll it. Run
/// it after `drop_control_flow_hints`.
void keep_loops_with_derivatives(spirv::Editor& module);

/// Direct3D's compiler copies a function into each of its callers, and its time grows faster than
/// the code does. Where a large function is called many times in a row with other constants, as it
/// is to print text, this makes a loop over a table of them. Run it after
/// `drop_control_flow_hints`.
void roll_repeated_calls(spirv::Editor& module);

/// Direct3D's compiler rejects an integer division once it can see that the divisor is 0 (X4010),
/// which GLSL only leaves undefined. Such a divisor becomes 1.
void guard_integer_divisors(spirv::Editor& module);

/// HLSL's EvaluateAttributeSnapped takes sixteenths of a pixel, and SPIRV-Cross gives it pixels.
void snap_interpolation_offsets(spirv::Editor& module);

/// Direct3D's compiler cannot write to a vector's component or a matrix's column through a run-time
/// index (X3500), so this selects between the old and new values instead. The same limit applies to
/// an array in a struct, which is therefore copied out and back. Reading a varying's column through
/// such an index gives invalid bytecode (X8000), so that becomes a selection too. Run it after
/// `write_results_to_variables`.
void select_indexed_components(spirv::Editor& module);

/// Builds arrays and structs by storing each part to a variable. HLSL allows a braced initialiser
/// only in a declaration, and SPIRV-Cross may separate a declaration from its value.
void build_aggregates_in_variables(spirv::Editor& module);

}  // namespace halation::targets::rewrites
