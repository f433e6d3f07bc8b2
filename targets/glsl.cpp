#include <spirv_glsl.hpp>

#include "targets/cross.hpp"
#include "targets/rewrites/rewrites.hpp"

namespace halation {

CompiledAst<Glsl> emit(LinkedStage stage, Glsl target) {
  rewrites::protect_names(stage);
  rewrites::push_constants_to_buffer(stage);

  spirv_cross::CompilerGLSL compiler(stage.module.write());
  spirv_cross::CompilerGLSL::Options options;
  options.version = static_cast<std::uint32_t>(target.version);
  options.es = target.es;
  options.enable_420pack_extension = false;
  options.vertex.support_nonzero_base_instance = false;
  // Shaders are written for desktop precision, and both stages must agree on a block's.
  options.fragment.default_float_precision = spirv_cross::CompilerGLSL::Options::Highp;
  options.fragment.default_int_precision = spirv_cross::CompilerGLSL::Options::Highp;
  compiler.set_common_options(options);
  return {compiler.compile(), "main", std::move(stage.bindings)};
}

}  // namespace halation
