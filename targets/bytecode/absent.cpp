// Stands in for Microsoft's compilers on a system other than Windows.
#include "core/errors.hpp"
#include "targets/bytecode/bytecode.hpp"

namespace halation::targets {

Result<std::string> compile_hlsl(const HlslStage& stage, const std::string& /*dxc_library*/,
                                 const std::function<bool()>& /*is_cancelled*/) {
  return error(Code::NoCompiler,
               "{} needs Microsoft's compiler, so only Halation for Windows can compile to it",
               to_string(stage.target));
}

}  // namespace halation::targets
