// ES 3.0 and WebGL cannot clamp to a border, which is the format's default. There the sampler
// clamps to the edge, and a variant of the fragment code fades each sample out as a border would.
#pragma once

#include <array>
#include <span>

#include "core/limits.hpp"
#include "halation/plan.hpp"

namespace halation::runtime::gl {

/// Says for each texture slot how it meets its border. Draws with equal values share a variant,
/// and all zeros need none.
using Borders = std::array<std::uint8_t, limits::kBindings>;

Borders borders_of(const FramePlan& plan, const Step& draw);

/// Returns the variant of a fragment stage that SPIRV-Cross wrote in GLSL ES. It works on the text,
/// since a pack holds nothing else.
std::string with_borders(const CompiledAst<AnyTarget>& fragment, const Borders& borders);

}  // namespace halation::runtime::gl
