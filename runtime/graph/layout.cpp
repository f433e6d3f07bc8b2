#include "runtime/graph/layout.hpp"

#include "core/errors.hpp"
#include "reflect/sampling.hpp"
#include "runtime/graph/formats.hpp"

namespace halation::runtime {
namespace {

class Layout {
 public:
  Layout(const ChainSetup& chain, Passes programs, const FrameKind& frame)
      : chain_(chain), preset_(chain.compiled->preset), frame_(frame) {
    graph_.copy_program = static_cast<std::uint32_t>(preset_.passes.size());
    graph_.programs = std::move(programs);
    graph_.viewport = frame.sizes.viewport;
    graph_.history_depth = chain.pass_graph.history_depth();
    graph_.images = {{Kind::Input, {Role::Input, frame.sizes.input, frame.input_format}},
                     {Kind::Output, {Role::Output, frame.sizes.viewport}}};
  }

  Result<RenderGraph> run() && {
    ASSIGN_OR_RETURN(images_, pass_images(chain_, frame_.sizes, frame_.conversion));
    if (graph_.history_depth > 0 || frame_.input_copies != InputCopies{}) {
      RETURN_IF_FAILED(check_keeps_floats(frame_.input_format, copy_of_input({}).format,
                                          chain_.device, chain_.compiled->target));
    }
    add_input_copies();
    add_images();
    for (std::uint32_t pass = 0; pass < graph_.pass_outputs.size(); ++pass) add_pass(pass);
    if (graph_.pass_outputs.empty() || graph_.pass_outputs.back() != RenderGraph::kOutput)
      add_blit();
    if (graph_.history_depth > 0) add_history_copy();
    return std::move(graph_);
  }

 private:
  using Kind = GraphImage::Kind;
  using Role = PlannedImage::Role;
  using Source = TextureSource::Kind;

  PlannedImage copy_of_input(Size size) const {
    const bool is_filtered =
        reflect::samples_linearly(preset_.passes.front().settings, chain_.options.smooth);
    return {Role::Target, size, usable_format(frame_.input_format, is_filtered, chain_.device)};
  }

  void add_input_copies() {
    const InputCopies& copies = frame_.input_copies;
    graph_.layer_part = copies.layer;
    if (copies.layer)
      graph_.picture = graph_.add_image({Kind::Layer, copy_of_input(copies.layer->size)});
    for (const InputDraw& draw : std::span(copies.draws).first(copies.draw_count)) {
      const ImageId copy = graph_.add_image({Kind::Scratch, copy_of_input(draw.size), 0, true});
      Node node = make_copy(
          graph_, {{graph_.picture}, {draw.reduces}}, copy,
          {0.0F, 0.0F, 0.0F, draw.box[0], draw.box[1], draw.swaps_red_blue ? 1.0F : 0.0F});
      node.clears_opaque = node.masks_alpha = draw.sets_alpha;
      node.mvp = draw.mvp;
      graph_.nodes.push_back(std::move(node));
      graph_.picture = copy;
    }
  }

  void add_images() {
    graph_.black = graph_.add_black(/*is_opaque=*/false);
    graph_.history = graph_.add_image({Kind::History, copy_of_input(frame_.sizes.input)});
    for (std::uint32_t index = 0; index < preset_.textures.size(); ++index) {
      const Size size = chain_.compiled->images[index]->size;
      const std::uint32_t levels = preset_.textures[index].mipmap ? full_mip_levels(size) : 1;
      graph_.textures.push_back(graph_.add_image(
          {Kind::Texture, {Role::Texture, size, Format::R8G8B8A8_UNORM, levels, index}, index}));
    }
    for (std::uint32_t pass = 0; pass < images_.size(); ++pass) {
      graph_.last_pass_size = images_[pass].size;
      const bool has_feedback = chain_.pass_graph.has_feedback(pass, frame_.sizes.active_passes);
      const GraphImage image{has_feedback ? Kind::Feedback : Kind::Scratch, images_[pass], pass,
                             chain_.options.inspect_passes};
      graph_.pass_outputs.push_back(images_[pass].role == Role::Output ? RenderGraph::kOutput
                                                                       : graph_.add_image(image));
    }
  }

  void add_pass(std::uint32_t pass) {
    std::vector<NodeInput> inputs;
    for (const TextureSource source : graph_.programs[pass].inputs.textures)
      inputs.push_back(input_for(reflect::resolve_source(source, pass)));
    const auto value_of = [&](const UniformSource& uniform) -> UniformValue {
      if (uniform.kind == UniformSource::Kind::Parameter) return ParameterRef{uniform.parameter};
      return graph_.size_of(reflect::resolve_source(uniform.texture, pass));
    };
    Node node = make_node(graph_, pass, std::move(inputs), graph_.pass_outputs[pass], value_of);
    node.size = images_[pass].size;
    node.frame_count_mod = preset_.passes[pass].settings.frame_count_mod;
    node.source_passes = {pass};
    if (node.output == RenderGraph::kOutput) {
      place_as_final(node);
    } else if (needs_no_image(chain_, pass, frame_.sizes.active_passes) && !frame_.conversion) {
      // The pass has an image only to be inspected. Another quad would round the varyings
      // differently, and so change what nearest samples read.
      node.mvp = final_mvp({}, chain_.device);
    } else {
      place_as_inner(node, chain_.device);
    }
    graph_.nodes.push_back(std::move(node));
  }

  void add_blit() {
    ConverterValues values{};
    if (const std::optional<Conversion> conversion = frame_.conversion) {
      values = {static_cast<float>(conversion->from), static_cast<float>(conversion->to),
                Builtin::BrightnessNits};
    }
    const ImageId last = graph_.pass_outputs.empty() ? graph_.picture : graph_.pass_outputs.back();
    Node node = make_copy(graph_, {{last}, {chain_.options.smooth}}, RenderGraph::kOutput, values);
    place_as_final(node);
    graph_.nodes.push_back(std::move(node));
  }

  // A draw is used rather than a transfer, since a draw accepts any input format, and needs no
  // further usage flags on the host's image.
  void add_history_copy() {
    Node node = make_copy(graph_, {{graph_.picture}}, graph_.history);
    place_as_inner(node, chain_.device);
    graph_.nodes.push_back(std::move(node));
  }

  // Clearing to opaque and masking alpha needs no further draw, and no variant of the program.
  void place_as_final(Node& node) const {
    node.is_final = true;
    node.clears_opaque = chain_.options.output_alpha != OutputAlpha::Shader;
    node.masks_alpha = needs_alpha_mask(chain_.options, graph_.programs[node.program]);
  }

  Sampler sampler_of(std::uint32_t pass) const {
    const PassSettings& settings = preset_.passes[pass].settings;
    const bool blends_levels =
        reflect::blends_levels(std::span(preset_.passes).first(graph_.pass_outputs.size()), pass);
    return {reflect::samples_linearly(settings, chain_.options.smooth),
            blends_levels ? MipFilter::Linear : MipFilter::Nearest, settings.wrap};
  }

  NodeInput input_for(TextureSource resolved) const {
    if (resolved.kind != Source::Texture)
      return {graph_.image_of(resolved), sampler_of(reflect::sampling_pass(resolved))};
    const Texture& texture = preset_.textures[resolved.index];
    return {
        graph_.image_of(resolved),
        {texture.linear, texture.linear ? MipFilter::Linear : MipFilter::Nearest, texture.wrap}};
  }

  const ChainSetup& chain_;
  const Preset& preset_;
  const FrameKind& frame_;
  RenderGraph graph_;
  std::vector<PlannedImage> images_;  // There is one for each active pass.
};

}  // namespace

Result<RenderGraph> lay_out(const ChainSetup& chain, Passes programs, const FrameKind& frame) {
  return Layout(chain, std::move(programs), frame).run();
}

}  // namespace halation::runtime
