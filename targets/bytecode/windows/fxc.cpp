#include <d3dcompiler.h>

#include "core/errors.hpp"
#include "core/os/windows/libraries.hpp"
#include "targets/bytecode/windows/microsoft.hpp"

namespace halation::targets {

Result<CompilerOutput> run_fxc(const HlslStage& stage, const std::string& profile) {
  const auto compile = os::function_in<pD3DCompile>(L"d3dcompiler_47.dll", "D3DCompile");
  if (compile == nullptr) {
    return error(Code::NoCompiler,
                 "Windows' shader compiler, d3dcompiler_47.dll, cannot be loaded; put it beside "
                 "the program, or load a pack that holds {}",
                 to_string(stage.target));
  }
  const UINT flags = (stage.is_optimized ? 0 : D3DCOMPILE_SKIP_OPTIMIZATION) |
                     (stage.needs_strict_floats ? D3DCOMPILE_IEEE_STRICTNESS : 0);
  CompilerOutput output;
  output.status = compile(stage.code.data(), stage.code.size(), "hlsl", nullptr, nullptr, "main",
                          profile.c_str(), flags, 0, &output.code, &output.messages);
  return output;
}

}  // namespace halation::targets
