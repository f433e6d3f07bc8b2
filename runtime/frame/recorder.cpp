#include "runtime/frame/recorder.hpp"

#include <algorithm>
#include <cstring>

#include "presets/formats.hpp"
#include "runtime/frame/uniforms.hpp"
#include "runtime/graph/formats.hpp"
#include "targets/samplers.hpp"

namespace halation::runtime {
namespace {

Rect viewport_of(const Frame& frame) {
  return frame.viewport.value_or(Rect{0, 0, frame.output_size});
}

// Mesa's software drivers filter a clamped texture in 8 bits, but a bordered or mirrored one in
// floats. Mirroring reads the same texels as clamping until half a texel past the edge, where the
// shader has faded the sample to nothing. Only WGSL's shaders are sure to contain that fade.
Wrap wrap_under_emulated_border(AnyTarget target, Sampler sampler) {
  const bool may_mirror = targets::never_has_border_clamp(target) && sampler.mip == MipFilter::Off;
  return may_mirror && sampler.linear ? Wrap::MirroredRepeat : Wrap::ClampToEdge;
}

}  // namespace

Rect visible_viewport(const Frame& frame) { return clipped(viewport_of(frame), frame.output_size); }

FrameRecorder::FrameRecorder(const CompiledPreset<AnyTarget>& compiled, std::uint32_t history_depth,
                             const DeviceTraits& device)
    : device_(device),
      target_(compiled.target),
      plan_{.programs = compiled.passes, .textures = compiled.images},
      images_(plan_, compiled, history_depth),
      drawn_levels_(compiled.images.size()) {
  plan_.programs.push_back(compiled.copy);
  for (const auto& format : presets::kFormats)
    is_filterable_.at(static_cast<std::size_t>(format.value)) = can_filter(format.value, device);
}

void FrameRecorder::adopt(const RenderGraph& graph) {
  redraws_.reset();
  has_images_ = false;
  plan_.programs = graph.programs;
  images_.adopt(graph);
}

void FrameRecorder::begin(const Frame& frame) {
  using Role = PlannedImage::Role;
  plan_.steps.clear();
  plan_.inputs.clear();
  plan_.clears_output = frame.clear_output;
  plan_.input_layer = frame.input_layer;
  plan_.images[FramePlan::kInput] = {Role::Input, frame.input_size, frame.input_format};
  plan_.images[FramePlan::kOutput] = {
      Role::Output, frame.output_size,
      frame.srgb_output ? Format::R8G8B8A8_SRGB : Format::Unspecified};
}

void FrameRecorder::record_frame(const RenderGraph& graph, const Frame& frame,
                                 std::span<const float> values) {
  images_.start_frame(graph, frame.paused);
  if (graph.layer_part) {
    plan_.steps.push_back(
        {.kind = Step::Kind::CopyLayer, .image = FramePlan::kLayer, .viewport = *graph.layer_part});
  }
  record_nodes(graph, frame, values);
  has_images_ = true;
}

void FrameRecorder::record_nodes(const RenderGraph& graph, const Frame& frame,
                                 std::span<const float> values) {
  plan_.uniform_bytes.resize(graph.uniform_bytes);
  for (const Node& node : graph.nodes) {
    if (const GraphImage& output = graph.output_of(node);
        output.kind == GraphImage::Kind::Texture) {
      if (drawn_levels_[output.index] >= node.level) continue;
      drawn_levels_[output.index] = node.level;
    }
    write_uniforms(graph, node, frame, values);
    record_node(graph, node, frame);
  }
}

void FrameRecorder::record_node(const RenderGraph& graph, const Node& node, const Frame& frame) {
  const auto first_input = static_cast<std::uint32_t>(plan_.inputs.size());
  for (const NodeInput& input : node.inputs) {
    // An earlier frame's image may have other levels, or another format, than the graph says.
    const std::uint32_t number = images_.to_read(graph, input.source);
    const PlannedImage& image = plan_.images[number];
    Sampler sampler = input.sampler;
    if (image.levels == 1) sampler.mip = MipFilter::Off;
    if (!is_filterable_[static_cast<std::size_t>(image.format)]) sampler.linear = false;
    if (sampler.wrap == Wrap::ClampToBorder && device_.no_border_clamp)
      sampler.wrap = wrap_under_emulated_border(target_, sampler);
    plan_.inputs.push_back({number, input.slot, input.sampler_slot, sampler});
  }
  const std::uint32_t output = images_.to_write(graph, node.output);
  const Rect whole{0, 0, size_of_level(plan_.images[output].size, node.level)};
  plan_.steps.push_back(
      {.kind = Step::Kind::Draw,
       .image = output,
       .program = node.program,
       .viewport = node.is_final ? viewport_of(frame) : whole,
       .scissor = node.is_final && !frame.clear_output ? visible_viewport(frame) : whole,
       .quad = node.quad,
       .uniforms = node.uniforms.range,
       .push_constants = node.push_constants.range,
       .first_input = first_input,
       .input_count = static_cast<std::uint32_t>(node.inputs.size()),
       .level = node.level,
       .clears_opaque = node.clears_opaque,
       .masks_alpha = node.masks_alpha});
  if (plan_.images[output].levels > 1 && !device_.no_mipmap_generation)
    plan_.steps.push_back({Step::Kind::Mipmap, output});
}

void FrameRecorder::write_uniforms(const RenderGraph& graph, const Node& node, const Frame& frame,
                                   std::span<const float> values) {
  const BuiltinInputs facts{frame, node.mvp ? *node.mvp : final_mvp(frame, device_, node.quad),
                            node.size, graph.viewport, node.frame_count_mod};
  for (const UniformBlock* block : {&node.uniforms, &node.push_constants}) {
    for (const auto& [offset, value] : block->members) {
      std::uint8_t* const out = &plan_.uniform_bytes[block->range.offset + offset];
      if (const auto* parameter = std::get_if<ParameterRef>(&value)) {
        std::memcpy(out, &values[parameter->index], sizeof(float));
      } else if (const auto* builtin = std::get_if<Builtin>(&value)) {
        write_builtin(out, *builtin, facts);
      } else if (const auto* size = std::get_if<Size>(&value)) {
        write_size(out, *size);
      } else if (const auto* image = std::get_if<ImageRef>(&value)) {
        write_size(out, plan_.images[images_.to_read(graph, *image)].size);
      } else {
        std::memcpy(out, &std::get<float>(value), sizeof(float));
      }
    }
  }
}

void FrameRecorder::forget_images() {
  images_.forget();
  redraws_.reset();
  has_images_ = false;
  std::ranges::fill(drawn_levels_, 0);
}

void FrameRecorder::continue_from(FrameRecorder& other) {
  forget_images();
  images_.continue_from(other.images_);
  other.forget_images();
}

}  // namespace halation::runtime
