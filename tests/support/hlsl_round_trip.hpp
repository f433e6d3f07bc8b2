#pragma once

#include "tests/support/sandbox.hpp"

namespace halation::test {

/// An HLSL preset as one that Vulkan can draw: its code goes back to SPIR-V through an HLSL
/// compiler, and its resources are found by the registers of the HLSL binding map alone. The
/// compiler is the vkd3d-compiler that HALATION_VKD3D names, or else glslang.
Compiled hlsl_to_spirv(Compiled compiled);

}  // namespace halation::test
