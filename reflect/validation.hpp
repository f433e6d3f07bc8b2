#pragma once

#include "reflect/variant.hpp"

namespace halation::reflect {

/// Fails if Halation's passes have turned a valid module of `sources` into an invalid one of
/// `variant`. `sources` are glslang's modules, indexed by Stage.
Result<> validate(const ShaderVariant& variant, const std::array<spirv::Words, 2>& sources);

}  // namespace halation::reflect
