// Makes the first render graph of a chain, by the rules of presets.
#pragma once

#include "runtime/graph/pass_images.hpp"
#include "runtime/graph/render_graph.hpp"

namespace halation::runtime {

/// All of a frame that its layout depends on.
struct FrameKind {
  FrameSizes sizes{};
  Format input_format = Format::R8G8B8A8_UNORM;
  InputCopies input_copies{};
  std::optional<Conversion> conversion{};

  bool operator==(const FrameKind&) const = default;
};

/// Returns a graph with a node for each active pass, and the copies around them. `programs` has the
/// passes and then the copy program. Each may read no more than the preset's own does.
Result<RenderGraph> lay_out(const ChainSetup& chain, Passes programs, const FrameKind& frame);

}  // namespace halation::runtime
