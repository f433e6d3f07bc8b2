#include "runtime/graph/render_graph.hpp"

#include <algorithm>
#include <map>

#include "core/alignment.hpp"
#include "runtime/graph/formats.hpp"

namespace halation::runtime {

ImageRef RenderGraph::image_of(TextureSource resolved) const {
  using Source = TextureSource::Kind;
  const auto [kind, index] = resolved;
  if (kind == Source::Texture) return {textures[index]};
  if (kind == Source::History) return {index == 0 ? picture : history, index};
  if (index >= pass_outputs.size()) return {black};
  const bool is_feedback = kind == Source::PassFeedback &&
                           images[pass_outputs[index]].kind == GraphImage::Kind::Feedback;
  return {pass_outputs[index], is_feedback ? 1U : 0U};
}

// A shader may read a texture's size without sampling it, in which case its image may not exist.
UniformValue RenderGraph::size_of(TextureSource resolved) const {
  const ImageRef source = image_of(resolved);
  if (source.age > 0) return source;
  return source.image == kOutput ? last_pass_size : images[source.image].description.size;
}

ImageId RenderGraph::add_image(GraphImage image) {
  images.push_back(image);
  return static_cast<ImageId>(images.size() - 1);
}

ImageId RenderGraph::add_black(bool is_opaque) {
  return add_image(
      {GraphImage::Kind::Black, {PlannedImage::Role::Target, {1, 1}}, is_opaque ? 1U : 0U});
}

Node make_node(const RenderGraph& graph, std::uint32_t program, std::vector<NodeInput> inputs,
               ImageId output, const std::function<UniformValue(const UniformSource&)>& value_of) {
  const CompiledPass<AnyTarget>& code = graph.programs[program];
  const BindingMap bindings = code.program->bindings();
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    inputs[i].slot = bindings.textures[i].slot;
    inputs[i].sampler_slot = bindings.textures[i].sampler_slot;
  }
  const auto block_of = [&](const std::optional<BufferBinding>& binding,
                            const std::vector<UniformSource>& sources) {
    if (!binding) return UniformBlock{};
    UniformBlock block{{0, binding->size, binding->slot}};
    for (std::size_t i = 0; i < sources.size(); ++i) {
      const bool is_builtin = sources[i].kind == UniformSource::Kind::Builtin;
      block.members.push_back(
          {binding->members[i].offset, is_builtin ? sources[i].builtin : value_of(sources[i])});
    }
    return block;
  };
  return {.program = program,
          .inputs = std::move(inputs),
          .uniforms = block_of(bindings.uniforms, code.inputs.uniforms),
          .push_constants = block_of(bindings.push_constants, code.inputs.push_constants),
          .output = output,
          .size = graph.images[output].description.size};
}

Node make_copy(const RenderGraph& graph, NodeInput source, ImageId output,
               const ConverterValues& values) {
  const std::size_t textures = graph.programs[graph.copy_program].inputs.textures.size();
  return make_node(graph, graph.copy_program, std::vector(textures, source), output,
                   [&](const UniformSource& uniform) {
                     return uniform.kind == UniformSource::Kind::Parameter
                                ? values.at(uniform.parameter)
                                : UniformValue(source.source);
                   });
}

void place_as_inner(Node& node, const DeviceTraits& device) {
  node.mvp = inner_mvp(device);
  node.quad = device.uses_clip_quad ? Quad::Clip : Quad::Unit;
}

RenderGraph place_uniforms(RenderGraph graph, std::uint32_t alignment) {
  graph.uniform_bytes = 0;
  for (Node& node : graph.nodes) {
    for (UniformRange* range : {&node.uniforms.range, &node.push_constants.range}) {
      if (range->size == 0) continue;
      range->offset =
          static_cast<std::uint32_t>(round_up(graph.uniform_bytes, std::max(alignment, 16U)));
      graph.uniform_bytes = range->offset + range->size;
    }
  }
  return graph;
}

std::uint64_t bytes_of(const RenderGraph& graph) {
  using Kind = GraphImage::Kind;
  std::map<std::pair<Kind, std::uint32_t>, std::uint64_t> distinct;
  const auto count = [&](const GraphImage& image) {
    if (image.kind == Kind::Input || image.kind == Kind::Output || image.kind == Kind::Black)
      return;
    const std::uint32_t copies = image.kind == Kind::History    ? graph.history_depth + 1
                                 : image.kind == Kind::Feedback ? 2
                                                                : 1;
    distinct[{image.kind, image.index}] = copies * bytes_of(image.description);
  };
  for (const Node& node : graph.nodes) {
    count(graph.output_of(node));
    for (const NodeInput& input : node.inputs) count(graph.images[input.source.image]);
  }
  std::uint64_t bytes = 0;
  for (const auto& [image, size] : distinct) bytes += size;
  return bytes;
}

}  // namespace halation::runtime
