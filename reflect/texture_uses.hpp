#pragma once

#include "reflect/variant.hpp"

namespace halation::reflect {

/// Finds how a fragment stage reads its textures, and sets `is_filtered` in each binding.
TextureUses reflect_texture_uses(VariantStage& fragment);

}  // namespace halation::reflect
