// Real compilers' verdicts on a program. Each returns the complaint, or nothing.
#pragma once

#include "halation/chain.hpp"
#include "presets/shader_file.hpp"
#include "targets/samplers.hpp"
#include "targets/target_program.hpp"

namespace halation::test {

using targets::AnyProgram;

inline constexpr std::string_view kTimedOut = "timed out";

/// The line of a compiler's log that tells most.
std::string first_error(std::string_view log);

/// Runs glslang's own preprocessor over a fragment stage, set up as RetroArch does.
Result<std::string> glslang_preprocess(const std::string& text);

/// Compiles and links GLSL or ES on the current context, which must be Mesa's of that family.
std::string mesa_verdict(const GlDevice& device, const AnyProgram& program);

/// Compiles and links GLSL or ES under OpenGL's rules, or compiles HLSL.
std::string glslang_verdict(const AnyProgram& program, Language language);

/// Whether HALATION_VKD3D names a vkd3d-compiler.
bool has_vkd3d();
/// Compiles HLSL for shader model 5.0, in so many seconds of processor time a stage.
std::string vkd3d_verdict(const AnyProgram& program, int seconds);

/// Checks MSL's syntax, types and warnings about meaning as C++, against metal_stdlib in this
/// folder.
std::string clang_verdict(const AnyProgram& program);

/// HLSL to SPIR-V, by vkd3d-compiler if there is one and by glslang if not.
Result<std::string> compile_hlsl(const std::string& code, Stage stage);

/// Returns borders for all slots. Neighbouring slots differ in their filter.
targets::Borders borders_in_every_slot();

}  // namespace halation::test
