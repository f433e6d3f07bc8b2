// A chain as `inspect` shows it, for one input size and viewport.
#pragma once

#include "halation/chain.hpp"
#include "halation/menu.hpp"
#include "runtime/graph/pass_graph.hpp"

namespace halation::json {

struct PassInput {
  std::string name;            ///< This is the sampler's name in the shader.
  TextureSource named_source;  ///< This is what the name stands for, which may be Source.
  runtime::Edge edge;
};

struct PassView {
  Size size;
  Format format;  ///< Unspecified for a pass that draws straight to the output.
  std::uint32_t levels;
  std::vector<PassInput> inputs;
};

struct ChainView {
  Size input;
  Size viewport;
  std::vector<PassView> passes;
  bool ends_with_blit = false;
  std::uint64_t target_bytes = 0;
  std::uint64_t texture_bytes = 0;
  std::vector<MenuEntry> menu{};
};

/// Plans one frame without a device. `compiled` must have been made with `decode_textures`.
Result<ChainView> view_chain(const Context& context, const Chain::Compiled& compiled, Size input,
                             Size viewport);

/// Without a `view` nothing was compiled, so every parameter counts as unused.
std::vector<MenuEntry> menu_to_show(const Preset& preset, const std::optional<ChainView>& view);

std::string format_name(Format format);

/// Escapes text for a label in Graphviz's language.
std::string dot_text(std::string_view text);
/// Returns the start of a graph, with the nodes `input`, `output` and `textureN`.
std::string dot_header(const Preset& preset, Size input, Size viewport);
/// Returns the chain as a graph in Graphviz's language.
std::string dot_graph(const Preset& preset, const ChainView& view);

}  // namespace halation::json
