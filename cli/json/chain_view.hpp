// A chain as `inspect` shows it, for one input size and viewport.
#pragma once

#include "halation/chain.hpp"

namespace halation::cli {

struct PassView {
  Size size;
  Format format;  ///< Unspecified for a pass that draws straight to the output.
  std::uint32_t levels;
  std::vector<std::pair<std::string, TextureSource>> inputs;  ///< By the sampler's name.
};

struct ChainView {
  Size input;
  Size viewport;
  std::vector<PassView> passes;
  bool ends_with_blit = false;
  std::uint64_t target_bytes = 0;
  std::uint64_t texture_bytes = 0;
};

/// `compiled` has its images.
Result<ChainView> view_chain(const Context& context, const Chain::Compiled& compiled, Size input,
                             Size viewport);

std::string format_name(Format format);

/// In Graphviz's language.
std::string dot_graph(const Preset& preset, const ChainView& view);

}  // namespace halation::cli
