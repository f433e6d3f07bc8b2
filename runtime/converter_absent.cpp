// Stands in for converter.cpp in a build without the compiler.
#include "core/errors.hpp"
#include "runtime/converter.hpp"

namespace halation::runtime {

Result<CompiledPass<AnyTarget>> compile_converter(const Context& /*context*/,
                                                  AnyTarget /*target*/) {
  return error(Code::NoCompiler,
               "the preset and the output differ in their colour space (SDR, HDR10 or scRGB), and "
               "this build of Halation has no compiler for the conversion");
}

}  // namespace halation::runtime
