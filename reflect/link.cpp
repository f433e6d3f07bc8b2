#include "reflect/link.hpp"

#include "spirv/complexity.hpp"
#include "spirv/specialization.hpp"
#include "spirv/unneeded_extensions.hpp"

namespace halation::reflect {

Result<ReflectedStage> read_stage(const spirv::Words& words, Stage stage, const Locator& locator) {
  ASSIGN_OR_RETURN(spirv::Editor module, spirv::Editor::parse(words));
  // No preset can set a specialisation constant.
  if (spirv::has_specialization_constants(module)) {
    const spirv::Words frozen = spirv::freeze_specialization_constants(module, words);
    ASSIGN_OR_RETURN(module, spirv::Editor::parse(frozen));
  }
  ASSIGN_OR_RETURN(StageReflection reflection, reflect_stage(module.declared(), stage, locator));
  RETURN_IF_FAILED(spirv::check_complexity(module));
  spirv::remove_unneeded_extensions(module);
  // Shaders are written on desktops, which ignore `mediump` and `lowp`. Mobile drivers do not.
  module.remove_decoration(spirv::Decoration::RelaxedPrecision);
  return ReflectedStage{std::move(module), std::move(reflection)};
}

Result<LinkedShader> link(const std::array<spirv::Words, 2>& modules,
                          const std::set<std::string_view>& own_parameters,
                          const Locator& locator) {
  LinkedShader shader;
  ASSIGN_OR_RETURN(shader.vertex,
                   read_stage(modules[index_of(Stage::Vertex)], Stage::Vertex, locator));
  ASSIGN_OR_RETURN(shader.fragment,
                   read_stage(modules[index_of(Stage::Fragment)], Stage::Fragment, locator));
  ASSIGN_OR_RETURN(shader.shader_interface, reflect_interface(shader.vertex.reflection,
                                                              shader.fragment.reflection, locator));
  for (ShaderInterface::Member& member : shader.shader_interface.members)
    member.is_own_parameter = own_parameters.contains(member.name);
  return shader;
}

}  // namespace halation::reflect
