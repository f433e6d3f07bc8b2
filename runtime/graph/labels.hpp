#pragma once

#include "runtime/graph/render_graph.hpp"

namespace halation::runtime {

/// The names that a graph's work has in a debugger such as RenderDoc.
struct Labels {
  static Labels of(const Preset& preset, const RenderGraph& graph);

  /// Names an image after the draws that write it. It is empty if `plan` has none.
  std::string of_image(const FramePlan& plan, std::uint32_t image) const;

  std::vector<std::string> programs;
  std::vector<std::string> textures;
};

}  // namespace halation::runtime
