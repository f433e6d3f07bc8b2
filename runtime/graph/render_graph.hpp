// A render graph says how a chain draws frames of one kind. It is plain data: `lay_out` makes it,
// and each later stage is a function from a graph to a graph.
#pragma once

#include <functional>
#include <variant>

#include "halation/plan.hpp"
#include "runtime/graph/transforms.hpp"

namespace halation::runtime {

using Passes = std::vector<CompiledPass<AnyTarget>>;
using ImageId = std::uint32_t;  ///< An index into RenderGraph::images.

struct GraphImage {
  enum class Kind {
    Input,
    Output,
    Layer,    ///< A copy of a part of the input's layer, which is made before any node draws.
    Texture,  ///< One of the preset's textures.
    Black,    ///< One pixel. Its `index` is its alpha.
    History,  ///< The pictures of earlier frames.
    /// The output of the pass `index`, which the next frame can read.
    Feedback,
    /// Nodes draw it and read it within a frame. Those with the same `index` share their memory.
    Scratch,
  };

  Kind kind = Kind::Scratch;
  PlannedImage description{};
  std::uint32_t index = 0;
  bool is_kept = false;  ///< A Scratch image shares with no other, so its picture outlasts a frame.
};

/// An image as it was `age` frames ago. Only History and Feedback have an age above 0.
struct ImageRef {
  ImageId image = 0;
  std::uint32_t age = 0;
};

struct NodeInput {
  ImageRef source{};
  Sampler sampler{};
  std::uint32_t slot = 0;
  std::uint32_t sampler_slot = 0;
};

struct ParameterRef {
  std::uint32_t index = 0;
};

/// An ImageRef stands for the image's size, which for an earlier frame's image may be an old one.
using UniformValue = std::variant<float, Size, Builtin, ParameterRef, ImageRef>;

struct UniformBlock {
  struct Member {
    std::uint32_t offset = 0;
    UniformValue value{};
  };

  UniformRange range{};  ///< `place_uniforms` sets its offset.
  std::vector<Member> members{};
};

/// How often a node's picture changes while the values and the sizes stay the same.
enum class Rate { Never, EachInput, EachFrame, EachSubframe };

/// One draw. Unless other nodes draw the levels of its output, the device makes them after it.
struct Node {
  std::uint32_t program = 0;  ///< An index into RenderGraph::programs.
  std::vector<NodeInput> inputs{};
  UniformBlock uniforms{};
  UniformBlock push_constants{};
  ImageId output = 0;
  std::uint32_t level = 0;
  Size size{};  ///< The value of `OutputSize`.

  bool is_final = false;        ///< It draws to the frame's viewport, and not to a whole image.
  std::optional<Matrix> mvp{};  ///< If unset, the frame's rotation and flip give the matrix.
  Quad quad = Quad::Unit;
  bool clears_opaque = false;
  bool masks_alpha = false;
  std::uint32_t frame_count_mod = 0;

  Rate rate = Rate::EachSubframe;
  /// The preset's passes whose work it does. Copies that Halation adds have none.
  std::vector<std::uint32_t> source_passes{};
};

struct RenderGraph {
  static constexpr ImageId kInput = 0;
  static constexpr ImageId kOutput = 1;

  /// The preset's passes come first, then the copy program, and then any that an optimiser adds.
  Passes programs{};
  std::uint32_t copy_program = 0;
  std::vector<GraphImage> images{};
  std::vector<Node> nodes{};  ///< They are in the order of drawing.

  Size viewport{};
  ImageId picture = kInput;          ///< The game's picture, after any crop, flip and reduction.
  std::optional<Rect> layer_part{};  ///< The part of the input's layer that the Layer image holds.
  std::uint32_t history_depth = 0;
  std::uint32_t uniform_bytes = 0;  ///< `place_uniforms` sets it.

  // A preset's names stand for these images, until passes are skipped.
  std::vector<ImageId> pass_outputs{};  ///< There is one for each active pass.
  std::vector<ImageId> textures{};
  ImageId history = 0;
  ImageId black = 0;
  Size last_pass_size{};

  /// `resolved` must not be Source. A pass that is not active gives black.
  ImageRef image_of(TextureSource resolved) const;
  UniformValue size_of(TextureSource resolved) const;

  ImageId add_image(GraphImage image);
  ImageId add_black(bool is_opaque);
  const GraphImage& output_of(const Node& node) const { return images[node.output]; }
};

/// Returns a node that draws a whole image. `inputs` has one entry for each of the program's
/// textures, and `value_of` says what feeds each parameter and each texture's size.
Node make_node(const RenderGraph& graph, std::uint32_t program, std::vector<NodeInput> inputs,
               ImageId output, const std::function<UniformValue(const UniformSource&)>& value_of);

/// The values of the converter's parameters, in their order. With zeros it copies unchanged.
using ConverterValues = std::array<UniformValue, 6>;

/// Returns a node that draws `source` with the copy program.
Node make_copy(const RenderGraph& graph, NodeInput source, ImageId output,
               const ConverterValues& values = {});

/// Makes a node fill its image upright, in the way of the device's inner passes.
void place_as_inner(Node& node, const DeviceTraits& device);

/// Gives each node's uniform blocks their places in a frame's uniform bytes.
RenderGraph place_uniforms(RenderGraph graph, std::uint32_t alignment);

/// Returns the memory that the images in use take on the device.
std::uint64_t bytes_of(const RenderGraph& graph);

}  // namespace halation::runtime
