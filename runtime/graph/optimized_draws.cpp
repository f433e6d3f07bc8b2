#include "runtime/graph/optimized_draws.hpp"

#include <algorithm>
#include <tuple>

#include "core/errors.hpp"
#include "core/limits.hpp"
#include "runtime/graph/formats.hpp"

namespace halation::runtime {
namespace {

bool has_image(const ChainSetup& chain, std::uint32_t active_passes, TextureSource source) {
  switch (source.kind) {
    case TextureSource::Kind::History: return source.index <= chain.pass_graph.history_depth();
    case TextureSource::Kind::Texture: return source.index < chain.compiled->images.size();
    case TextureSource::Kind::PassOutput: return true;
    case TextureSource::Kind::PassFeedback:
      return source.index >= active_passes ||
             chain.pass_graph.has_feedback(source.index, active_passes);
    default: return false;
  }
}

bool can_draw_to(const PlannedImage& image, const DeviceTraits& device) {
  const auto [shorter, longer] = std::minmax(image.size.width, image.size.height);
  return shorter > 0 && longer <= std::min(device.largest_side, limits::kImageSide) &&
         image.levels >= 1 && image.levels <= full_mip_levels(image.size) &&
         usable_format(image.format, image.levels > 1, device) == image.format;
}

}  // namespace

Result<> check_draws(const OptimizedDraws& optimized, const ChainSetup& chain) {
  const std::uint32_t passes = optimized.sizes.active_passes;
  // A node may read only what an earlier one has drawn.
  std::vector<bool> is_drawn(passes);
  for (std::size_t index = 0; index < optimized.draws.size(); ++index) {
    const OptimizedDraw& draw = optimized.draws[index];
    const PassInputs& sources = draw.program.inputs;
    const std::uint32_t pass = draw.source_passes.back();
    bool fits = std::ranges::max(draw.source_passes) < passes &&
                std::ranges::none_of(is_drawn.begin() + pass, is_drawn.end(), std::identity()) &&
                can_draw_to(draw.output, chain.device);
    for (std::size_t i = 0; i < draw.inputs.size(); ++i) {
      const auto [kind, read] = sources.textures[i];
      const std::optional<std::uint32_t> table = draw.inputs[i].table;
      fits &= has_image(chain, passes, sources.textures[i]) &&
              (kind != TextureSource::Kind::PassOutput || read >= passes || is_drawn[read]) &&
              (!table || (*table < index && optimized.draws[*table].is_table));
    }
    for (const auto* block : {&sources.uniforms, &sources.push_constants}) {
      for (const UniformSource& source : *block) {
        fits &= source.kind != UniformSource::Kind::TextureSize ||
                has_image(chain, passes, source.texture);
      }
    }
    if (!fits)
      return error(Code::Unsupported, "an optimised draw does not suit the chain or its device");
    is_drawn[pass] = !draw.is_table;
  }
  if (passes > 0 && !is_drawn.back()) return error(Code::Unsupported, "the last pass has no draw");
  return {};
}

RenderGraph with_draws(RenderGraph graph, const OptimizedDraws& optimized, const ChainSetup& chain,
                       const FrameKind& frame) {
  std::vector<ImageId> outputs;
  const auto add_draw = [&](const OptimizedDraw& draw, const Node& pass) {
    const ImageId output = outputs.emplace_back(
        draw.is_table ? graph.add_image({GraphImage::Kind::Scratch, draw.output}) : pass.output);
    // The last pass's image depends on the frame's colour space, and feedback outlives the graph.
    const bool is_last = draw.source_passes.back() + 1 == optimized.sizes.active_passes;
    if (GraphImage& image = graph.images[output];
        image.kind == GraphImage::Kind::Scratch && !is_last) {
      image.description.format = draw.output.format;
      image.description.levels = draw.output.levels;
    }
    std::vector<NodeInput> inputs;
    for (const auto& [sampler, table] : draw.inputs) {
      const TextureSource source = draw.program.inputs.textures[inputs.size()];
      inputs.push_back({table ? ImageRef{outputs[*table]} : graph.image_of(source), sampler});
    }
    const auto program = static_cast<std::uint32_t>(graph.programs.size());
    graph.programs.push_back(draw.program);
    Node node =
        make_node(graph, program, std::move(inputs), output, [&](const UniformSource& source) {
          return source.kind == UniformSource::Kind::Parameter ? draw.values[source.parameter]
                                                               : graph.size_of(source.texture);
        });
    node.frame_count_mod = pass.frame_count_mod;
    node.source_passes = draw.source_passes;
    place_as_inner(node, chain.device);
    if (!draw.is_table) {
      std::tie(node.size, node.is_final, node.mvp, node.quad, node.clears_opaque) =
          std::tie(pass.size, pass.is_final, pass.mvp, pass.quad, pass.clears_opaque);
      node.masks_alpha = pass.is_final && needs_alpha_mask(chain.options, draw.program);
    }
    graph.nodes.push_back(std::move(node));
  };
  const bool drops_blit =
      !frame.conversion && !optimized.draws.empty() && optimized.draws.back().replaces_blit;
  auto next = optimized.draws.begin();
  for (Node& node : std::exchange(graph.nodes, {})) {
    if (node.source_passes.empty() && node.is_final && drops_blit) {
      // The pass keeps its quad, so that its varyings are rounded as they were.
      Node& last = graph.nodes.back();
      std::tie(last.output, last.is_final, last.mvp, last.clears_opaque) =
          std::tie(node.output, node.is_final, node.mvp, node.clears_opaque);
      last.masks_alpha = needs_alpha_mask(chain.options, graph.programs[last.program]);
    } else if (node.source_passes.empty()) {
      graph.nodes.push_back(node);
    }
    for (; next != optimized.draws.end() && next->source_passes.back() == node.program; ++next)
      add_draw(*next, node);
  }
  return graph;
}

}  // namespace halation::runtime
