#include "reflect/validation.hpp"

#include "core/errors.hpp"
#include "spirv/validator.hpp"

namespace halation::reflect {

Result<> validate(const ShaderVariant& variant, const std::array<spirv::Words, 2>& sources) {
  for (const Stage stage : kStages) {
    const bool is_vertex = stage == Stage::Vertex;
    const auto violation =
        spirv::find_violation((is_vertex ? variant.vertex : variant.fragment).module.write());
    // RetroArch gives glslang's module to the driver as it is, so its faults do not fail a shader.
    if (!violation || spirv::find_violation(sources[index_of(stage)])) continue;
    return error(Code::InternalError, "Halation made invalid SPIR-V of the {} stage: {}",
                 is_vertex ? "vertex" : "fragment", *violation);
  }
  return {};
}

}  // namespace halation::reflect
