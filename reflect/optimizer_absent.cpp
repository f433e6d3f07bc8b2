// Stands in for optimizer.cpp in a build without SPIRV-Tools.
#include "core/errors.hpp"
#include "reflect/optimizer.hpp"

namespace halation::reflect {

Result<spirv::Words> freeze_specialization_constants(const spirv::Words& /*words*/) {
  return error(Code::Unsupported,
               "specialisation constants need a build of Halation with HALATION_SPIRV_TOOLS; "
               "remove 'layout(constant_id)' from the shader");
}

std::string optimizer_version() { return "no SPIRV-Tools"; }

}  // namespace halation::reflect
