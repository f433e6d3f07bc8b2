// Microsoft's own HLSL compilers as judges, under Wine.
#pragma once

#include <span>

#include "targets/target_program.hpp"

namespace halation::test {

using targets::AnyProgram;

struct MicrosoftCompiler {
  std::string name;  ///< "fxc" compiles for shader model 5.0, and "dxc" for 6.0.
  std::string library;
};

/// Returns those whose libraries HALATION_FXC (d3dcompiler_47.dll) and HALATION_DXC
/// (dxcompiler.dll) name. Without FXC, the test is reported as skipped.
std::vector<MicrosoftCompiler> microsoft_compilers();

/// Returns each program's complaint, or nothing, or kTimedOut after so many seconds of processor
/// time for a stage. Starting Wine is slow, so it takes many at once.
std::vector<std::string> microsoft_verdicts(const MicrosoftCompiler& compiler,
                                            std::span<const AnyProgram> programs, int seconds);

}  // namespace halation::test
