#include "core/errors.hpp"
#include "loader/pack/migration/migration.hpp"
#include "loader/programs/compiler.hpp"

namespace halation::loader::migration {
namespace {

// Format 1 keeps a second fragment stage for mipmaps, and leaves the wrap modes to macros.
std::string hlsl_variant(const PackedProgram& generic, const targets::SamplerKey& key) {
  std::string code;
  for (const auto& [slot, wrap] : key.integer_wraps) {
    code += fmt::format("#define SPIRV_CROSS_CONSTANT_ID_{} {}\n",
                        targets::kFirstWrapConstant + slot, static_cast<int>(wrap));
  }
  return code + (key.has_mipmaps_in_loops && generic.with_mipmaps
                     ? generic.with_mipmaps->fragment_code
                     : generic.stored.program.fragment.code);
}

}  // namespace

Result<std::string> derive_variant(const PackedProgram& generic, AnyTarget target,
                                   const targets::SamplerKey& key) {
  const CompiledAst<AnyTarget>& fragment = generic.stored.program.fragment;
  if (target.language == Language::Hlsl && key.borders.empty()) return hlsl_variant(generic, key);
  if (target.language == Language::Glsl || target.language == Language::GlslEs)
    return glsl_with_borders(fragment, key.borders);
  if (target.language == Language::Spirv && has_compiler())
    return spirv_with_borders(fragment.code, key.borders);
  return error(Code::TargetNotPacked,
               "the pack's code for {} cannot emulate clamp_to_border with these settings, so this "
               "device clamps to the edge; load the preset from its sources",
               to_string(target));
}

}  // namespace halation::loader::migration
