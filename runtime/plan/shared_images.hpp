#pragma once

#include "runtime/plan/layout.hpp"

namespace halation::runtime {

/// Lets each pass reuse an image of the same size, format and levels whose last reader has already
/// run. If there is none, the pass gets a new image.
void share_images(const ChainGraph& graph, std::span<PassLayout> layouts);

/// Returns the memory that the passes' images take, with each shared one counted once.
std::uint64_t bytes_of(std::span<const PassLayout> layouts);

}  // namespace halation::runtime
