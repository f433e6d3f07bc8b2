// Runs one rewrite on a shader's SPIR-V, and draws the result.
#pragma once

#include "targets/rewrites/rewrites.hpp"
#include "tests/support/spirv_tools.hpp"
#include "tests/support/stage.hpp"

namespace halation::test {

using Rewrite = std::function<void(spirv::Editor&)>;

struct Rewritten {
  spirv::Editor before;  ///< The last pass's fragment stage.
  spirv::Editor after;
  Color color;  ///< The first pixel.
};

/// Returns a shader that runs `lines`. In the first pixel `one` is 1, which no compiler can know.
/// `seen` is that pixel's colour, out of 255.
Shader seeing(std::string_view lines, const std::string& declarations = "");

std::string bytes_of(const spirv::Editor& module);

/// Returns the last pass's fragment stage, as a target's rewrites get it.
reflect::VariantStage fragment_of(const std::vector<Shader>& passes);

/// Rewrites both stages of the last pass, and draws a 4x4 `gradient` through the preset on Vulkan.
/// The test fails if the validator refuses a stage.
Rewritten draw_rewritten(const std::vector<Shader>& passes, const Rewrite& rewrite,
                         std::string_view keys = {});

}  // namespace halation::test
