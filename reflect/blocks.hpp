#pragma once

#include "reflect/reflection.hpp"
#include "spirv/editor.hpp"

namespace halation::reflect {

/// One stage's use of a uniform block or a push constant block.
struct BlockUse {
  spirv::Editor& editor;
  const std::optional<ReflectedBlock>& declared;
  std::optional<BufferBinding>& binding;  ///< Set if the stage still uses the block.
};

/// Gives both stages one block of only the members that their code still uses. Bezel shaders
/// declare a thousand members and use a few dozen, and every later step pays for each.
void pack_block(BlockUse vertex, BlockUse fragment, BufferBinding::Kind kind);

}  // namespace halation::reflect
