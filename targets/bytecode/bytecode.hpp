// Turns HLSL into Direct3D's bytecode, with one of Microsoft's compilers. Only Windows has them.
#pragma once

#include <functional>

#include "halation/program.hpp"

namespace halation::targets {

/// One stage of HLSL, and how to compile it.
struct HlslStage {
  std::string_view code;
  bool is_vertex = false;
  AnyTarget target;                  ///< It is `dxbc` or `dxil`.
  bool needs_strict_floats = false;  ///< Both compilers otherwise assume that floats are finite.
  /// FXC is several times as quick without its optimiser. DXC always optimises.
  bool is_optimized = true;
};

/// Compiles with the system's FXC, or for `dxil` with the DXC at the path `dxc_library`. Neither
/// can be interrupted, so once `is_cancelled` returns true the compiler is left to finish alone.
Result<std::string> compile_hlsl(const HlslStage& stage, const std::string& dxc_library,
                                 const std::function<bool()>& is_cancelled);

}  // namespace halation::targets
