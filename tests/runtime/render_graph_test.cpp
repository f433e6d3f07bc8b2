// Each function from a render graph to a render graph, alone.
#include "runtime/graph/inspection.hpp"
#include "runtime/graph/layout.hpp"
#include "runtime/graph/lowering.hpp"
#include "runtime/graph/shared_images.hpp"
#include "runtime/graph/skipping.hpp"
#include "tests/support/sandbox.hpp"

namespace halation::test {
namespace {

using namespace runtime;
using Numbers = std::vector<std::uint32_t>;

// A graph that is put together by hand. Its program 0 is a plain copy, and so is its copy program.
struct HandGraph : RenderGraph {
  HandGraph() {
    static const Compiled kCompiled = must(Sandbox().load({{}, {.main = "FragColor = vec4(0);"}}));
    programs = kCompiled.passes;
    programs.push_back(kCompiled.copy);
    copy_program = 2;
    images = {{GraphImage::Kind::Input}, {GraphImage::Kind::Output}};
  }

  ImageId image(GraphImage::Kind kind, Size size = {4, 4}, std::uint32_t levels = 1) {
    return add_image({kind, {PlannedImage::Role::Target, size, Format::R8G8B8A8_UNORM, levels}});
  }
  ImageId scratch(Size size = {4, 4}) { return image(GraphImage::Kind::Scratch, size); }

  // Adds the next pass, and returns its output.
  ImageId pass(const std::vector<ImageId>& reads, ImageId output, std::uint32_t program = 1) {
    Node node{.program = program, .output = output, .is_final = output == kOutput};
    for (const ImageId read : reads) node.inputs.push_back({{read}});
    node.source_passes = {static_cast<std::uint32_t>(nodes.size())};
    nodes.push_back(node);
    return output;
  }
};

Numbers passes_of(const RenderGraph& graph) {
  Numbers passes;
  for (const Node& node : graph.nodes) passes.push_back(node.source_passes.at(0));
  return passes;
}

TEST_CASE("A layout has a node for each pass, then the blit and the copy to history", "[runtime]") {
  const Shader reader{
      .main = "FragColor = texture(OriginalHistory2, uv) + texture(PassFeedback0, uv);",
      .declarations =
          "layout(binding = 2) uniform sampler2D OriginalHistory2;"
          "layout(binding = 3) uniform sampler2D PassFeedback0;"};
  const auto compiled =
      share(must(Sandbox().load({{}, reader}, "scale_type1 = source\nscale1 = 3")));
  Passes programs = compiled->passes;
  programs.push_back(compiled->copy);
  const RenderGraph graph = must(
      lay_out({compiled, PassGraph(compiled->passes), {}, {}}, programs, {{{4, 2}, {40, 20}, 2}}));
  using Kind = GraphImage::Kind;
  std::vector<Kind> outputs;
  for (const Node& node : graph.nodes) outputs.push_back(graph.output_of(node).kind);
  REQUIRE(outputs == std::vector{Kind::Feedback, Kind::Scratch, Kind::Output, Kind::History});
  CHECK(graph.nodes[1].size == Size{12, 6});
  CHECK(graph.nodes[1].inputs.at(0).source.age == 2);
  CHECK(graph.nodes[1].inputs.at(1).source.image == graph.nodes[0].output);
  CHECK(graph.nodes[1].inputs.at(1).source.age == 1);
  // Feedback takes two images and history three, of 4 bytes a pixel.
  CHECK(bytes_of(graph) == 4 * ((2 + 3) * 4 * 2 + 12 * 6));
}

TEST_CASE("Unread nodes go with those that only they read, and feedback stays", "[runtime]") {
  HandGraph graph;
  const ImageId used = graph.pass({RenderGraph::kInput}, graph.scratch());
  graph.pass({graph.pass({used}, graph.scratch())}, graph.scratch());
  const ImageId for_feedback = graph.pass({}, graph.scratch());
  graph.pass({for_feedback}, graph.image(GraphImage::Kind::Feedback));
  graph.pass({used}, RenderGraph::kOutput);
  CHECK(passes_of(skip_unread_nodes(graph)) == Numbers{0, 3, 4, 5});
}

TEST_CASE("The readers of a row of copies read the original", "[runtime]") {
  HandGraph graph;
  const ImageId original = graph.pass({RenderGraph::kInput}, graph.scratch(), 0);
  const ImageId copy = graph.pass({original}, graph.scratch(), 0);
  const ImageId second_copy = graph.pass({copy}, graph.scratch(), 0);
  const ImageId larger = graph.pass({second_copy}, graph.scratch({8, 8}), 0);
  graph.pass({second_copy, larger}, RenderGraph::kOutput);
  graph.nodes.back().uniforms.members.push_back({0, ImageRef{copy}});
  const RenderGraph lean = skip_copies(graph);
  CHECK(std::get<ImageRef>(lean.nodes.back().uniforms.members.at(0).value).image == original);
  CHECK(passes_of(lean) == Numbers{0, 3, 4});
  CHECK(lean.nodes.back().inputs.at(0).source.image == original);
  CHECK(lean.nodes.back().inputs.at(1).source.image == larger);
}

TEST_CASE("An image is kept if it changes less often than its reader", "[runtime]") {
  HandGraph graph;
  const ImageId table = graph.pass({graph.image(GraphImage::Kind::Texture)}, graph.scratch());
  const ImageId shaded = graph.pass({table, RenderGraph::kInput}, graph.scratch());
  const ImageId timed = graph.pass({shaded}, graph.scratch());
  graph.nodes.back().uniforms.members.push_back({0, Builtin::SwapCount});
  graph.pass({timed}, RenderGraph::kOutput);

  const bool has_repeats = GENERATE(false, true);
  const RenderGraph rated = keep_steady_outputs(graph, has_repeats);
  CHECK(rated.nodes[0].rate == Rate::Never);
  CHECK(rated.nodes[1].rate == Rate::EachInput);
  CHECK(rated.nodes[2].rate == (has_repeats ? Rate::EachSubframe : Rate::EachInput));
  CHECK(rated.images[table].is_kept);
  CHECK(rated.images[shaded].is_kept == has_repeats);
  CHECK_FALSE(rated.images[timed].is_kept);
}

TEST_CASE("An image is reused once its last reader has run, unless it is kept", "[runtime]") {
  HandGraph graph;
  Numbers row{graph.pass({}, graph.scratch())};
  for (const Size size : {Size{4, 4}, {4, 4}, {8, 8}, {4, 4}})
    row.push_back(graph.pass({row.back()}, graph.scratch(size)));
  const auto indices = [&] {
    const RenderGraph shared = share_images(graph);
    Numbers found;
    for (const ImageId image : row) found.push_back(shared.images[image].index);
    return found;
  };
  CHECK(indices() == Numbers{0, 1, 0, 2, 1});
  graph.images[row[0]].is_kept = true;
  CHECK(indices() == Numbers{0, 1, 2, 3, 1});
}

TEST_CASE("A texture's levels are drawn first, and an output's after its node", "[runtime]") {
  HandGraph graph;
  const ImageId mipmapped = graph.pass({}, graph.image(GraphImage::Kind::Scratch, {4, 4}, 3));
  const ImageId texture = graph.image(GraphImage::Kind::Texture, {2, 2}, 2);
  graph.pass({mipmapped, texture}, RenderGraph::kOutput);
  std::vector<std::pair<ImageId, std::uint32_t>> drawn;
  for (const Node& node : draw_mipmaps(graph, {}).nodes)
    drawn.emplace_back(node.output, node.level);
  CHECK(
      drawn ==
      decltype(drawn){
          {texture, 1}, {mipmapped, 0}, {mipmapped, 1}, {mipmapped, 2}, {RenderGraph::kOutput, 0}});
}

TEST_CASE("Only a final node gets a draw of black before it", "[runtime]") {
  HandGraph graph;
  graph.pass({graph.pass({}, graph.scratch())}, RenderGraph::kOutput);
  graph.nodes.back().clears_opaque = graph.nodes.back().masks_alpha = true;
  const RenderGraph lowered = draw_clears(graph, {});
  REQUIRE(lowered.nodes.size() == 3);
  const GraphImage& black = lowered.images[lowered.nodes[1].inputs.at(0).source.image];
  CHECK(black.kind == GraphImage::Kind::Black);
  CHECK(black.index == 1);
  CHECK_FALSE(lowered.nodes[1].masks_alpha);
}

TEST_CASE("Uniform blocks are aligned, and do not overlap", "[runtime]") {
  HandGraph graph;
  graph.nodes = {{.uniforms = {{0, 80}}, .push_constants = {{0, 16}}}, {}, {.uniforms = {{0, 64}}}};
  const RenderGraph placed = place_uniforms(graph, 64);
  CHECK(placed.nodes[0].push_constants.range.offset == 128);
  CHECK(placed.nodes[2].uniforms.range.offset == 192);
  CHECK(placed.uniform_bytes == 256);
}

TEST_CASE("A pass is shown by a copy, or runs again on older history", "[runtime]") {
  HandGraph graph;
  const ImageId output = graph.pass({graph.image(GraphImage::Kind::History)}, graph.scratch());
  graph.nodes[0].inputs[0].source.age = 1;
  graph.pass({output}, RenderGraph::kOutput);
  CHECK(find_pass(graph, 2) == nullptr);
  const Node& node = *find_pass(graph, 0);
  const RenderGraph shown = must(show_output(graph, node));
  REQUIRE(shown.nodes.size() == 1);
  CHECK(shown.nodes[0].inputs.at(0).source.image == output);
  const RenderGraph rerun = rerun_to_output(graph, node);
  CHECK(rerun.nodes.at(0).output == RenderGraph::kOutput);
  CHECK(rerun.nodes.at(0).inputs.at(0).source.age == 2);
}

}  // namespace
}  // namespace halation::test
