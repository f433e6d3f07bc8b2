// Replaces compiler.cpp, converter.cpp and copy_program.cpp when HALATION_COMPILER=OFF. Such a
// build opens only packs, so it never has a job to run.
#include "loader/programs/compiler.hpp"
#include "loader/programs/converter.hpp"
#include "loader/programs/copy_program.hpp"

namespace halation::loader {

std::string compiler_versions() { return {}; }
void start_up_compiler(bool /*whole_source*/) {}
void guard_compilers_at_exit() {}

std::optional<Diagnostics> run_code_lints(const presets::ShaderSource& /*source*/) { return {}; }

Result<std::string> spirv_with_borders(std::string_view /*code*/,
                                       const targets::Borders& /*borders*/) {
  return error(Code::NoCompiler, "this build of Halation cannot change SPIR-V");
}

Result<CompiledPass<AnyTarget>> compile_converter(const Context& /*context*/,
                                                  AnyTarget /*target*/) {
  return error(Code::NoCompiler,
               "the preset and the output differ in their colour space (SDR, HDR10 or scRGB), and "
               "this build of Halation has no compiler for the conversion");
}

Result<CompiledPreset<AnyTarget>> compile_copy_program(const Context& /*context*/,
                                                       std::span<const AnyTarget> /*targets*/,
                                                       const std::atomic<bool>& /*is_cancelled*/) {
  return error(Code::NoCompiler, "this build of Halation has no compiler");
}

bool run_compiler(Scheduler& /*scheduler*/, const CompilerRun& /*run*/) { return false; }

Diagnostic SourceLocator::at_first(const IdentifierTest& /*matches*/, Diagnostic diagnostic) const {
  (void)reader_;  // Without this, clang warns that the member is unused in such a build.
  return in_shader(std::move(diagnostic));
}

}  // namespace halation::loader
