#include "runtime/graph/pass_graph.hpp"

#include "tests/support/sandbox.hpp"

namespace halation::test {
namespace {

Shader reading(std::string_view sampler) {
  return {.main = fmt::format("FragColor = texture(Source, uv) + texture({}, uv);", sampler),
          .declarations = fmt::format("layout(binding = 2) uniform sampler2D {};", sampler)};
}

TEST_CASE("The graph says who reads whom, in this frame and the next", "[runtime]") {
  using Kind = TextureSource::Kind;
  const Sandbox box;
  const runtime::PassGraph graph(
      must(box.load(
               {reading("OriginalHistory2"), {}, reading("PassFeedback1"), reading("PassOutput0")}))
          .passes);
  CHECK(graph.edges().size() == 7);
  CHECK(graph.inputs_of(0)[0].source == TextureSource{Kind::History, 0});
  CHECK(graph.inputs_of(2)[0].source == TextureSource{Kind::PassOutput, 1});
  CHECK(graph.inputs_of(2)[1].crosses_frames());
  CHECK(graph.history_depth() == 2);
  CHECK(graph.has_feedback(1, 4));
  CHECK_FALSE(graph.has_feedback(1, 2));
  CHECK_FALSE(graph.has_feedback(0, 4));
}

}  // namespace
}  // namespace halation::test
