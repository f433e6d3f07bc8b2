// The languages that this build cannot compile to. CMake defines a macro for each.
#pragma once

#include "halation/program.hpp"

namespace halation::targets {

constexpr bool is_left_out(Language language) {
  switch (language) {
    case Language::Spirv: return false;
    case Language::Glsl:
    case Language::GlslEs: return HALATION_WITHOUT_GLSL;
    case Language::Dxbc:
    case Language::Dxil:
    case Language::Hlsl: return HALATION_WITHOUT_HLSL;
    case Language::Msl: return HALATION_WITHOUT_MSL;
    case Language::Wgsl: return HALATION_WITHOUT_WGSL;
  }
  return true;
}

}  // namespace halation::targets
