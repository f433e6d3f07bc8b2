// A chain's life beside a host: switching, baking, and the host's state.
#include "runtime/gl/api.hpp"
#include "tests/runtime/counter.hpp"
#include "tests/support/stage.hpp"

namespace halation::test {
namespace {

#define EVERY_BACKEND ANY_BACKEND(Host::Vulkan, Host::Gl, Host::Gles)

TEST_CASE("Parameters change live, and a baked chain takes over without losing the past",
          "[chains][backends]") {
  TestStage stage(EVERY_BACKEND);
  stage.write("lut.png", gradient({2, 2}, 77));
  stage.use({kCounter}, kCounterKeys);
  stage.draw(gradient({2, 2}, 1));
  must(stage.chain->set_parameter("STEP", 10));
  stage.draw(gradient({2, 2}, 2));
  CHECK(contains(refusal(stage.chain->set_parameter("STPE", 1)).message, "did you mean 'STEP'"));

  Chain baked =
      stage.make_chain({kCounter}, std::string(kCounterKeys) + "STEP = 10", {.bake = true});
  must(baked.continue_from(*stage.chain));
  std::swap(baked, *stage.chain);
  stage.draw(gradient({2, 2}, 3));
  CHECK(pixel(stage.picture(), 0, 0) == Color{21, 2, 77, 255});
  CHECK(refusal(stage.chain->set_parameter("STEP", 1)).code == "baked-parameter");
}

TEST_CASE("The next chain is prepared while the old one draws, with its own textures",
          "[chains][threads][backends]") {
  TestStage stage(EVERY_BACKEND);
  stage.write("lut.png", gradient({2, 2}, 77));
  stage.use({kCounter}, kCounterKeys);
  stage.write("lut.png", gradient({2, 2}, 88));
  Chain next = stage.make_chain({kCounter}, kCounterKeys);
  do {
    stage.draw(gradient({2, 2}));
    must(next.prepare());
  } while (!next.is_ready());
  CHECK(pixel(stage.picture(), 0, 0)[2] == 77);
  stage.chain = std::move(next);
  stage.draw(gradient({2, 2}));
  CHECK(pixel(stage.picture(), 0, 0) == Color{1, 0, 88, 255});
}

TEST_CASE("A driver's compiled programs go through the cache", "[chains]") {
  TestStage stage(GENERATE(Host::Vulkan, Host::Gl));
  must(stage.cached_context().load(stage.write_preset({{}}), stage.gpu->target()));
  const std::size_t ours = stage.files("cache").size();
  const auto entries_after_a_run = [&] {
    CHECK(stage.render({{}}, "", gradient({4, 4})) == gradient({4, 4}));
    // The chain's context finishes its writing before it goes.
    stage.chain.reset();
    return stage.files("cache");
  };
  const auto entries = entries_after_a_run();
  CHECK(entries.size() == ours + 1);
  CHECK(entries_after_a_run() == entries);
}

TEST_CASE("The host's GL state neither spoils the picture nor is changed", "[chains]") {
  TestStage stage(GENERATE(Host::Gl, Host::Gles));
  const runtime::gl::Api api = must(runtime::gl::Api::load(stage.gpu->handles().gl));
  stage.write("lut.png", gradient({2, 2}, 77));
  must(stage.gpu->set_input(gradient({2, 2})));
  const runtime::gl::Object buffer(api.GenBuffers, api.DeleteBuffers);
  const runtime::gl::Object texture(api.GenTextures, api.DeleteTextures);
  for (const GLenum target : {GL_ARRAY_BUFFER, GL_PIXEL_UNPACK_BUFFER, GL_UNIFORM_BUFFER})
    api.BindBuffer(target, buffer);
  api.BufferData(GL_UNIFORM_BUFFER, 1024, nullptr, GL_STATIC_DRAW);
  api.BindBufferRange(GL_UNIFORM_BUFFER, 0, buffer, 256, 64);
  api.ActiveTexture(GL_TEXTURE2);
  api.BindTexture(GL_TEXTURE_2D, texture);
  api.PixelStorei(GL_UNPACK_ROW_LENGTH, 9);
  for (const GLenum each : {GL_BLEND, GL_SCISSOR_TEST, GL_CULL_FACE, GL_RASTERIZER_DISCARD})
    api.Enable(each);
  api.Scissor(1, 1, 1, 1);
  api.Viewport(1, 2, 3, 4);
  api.ColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_TRUE);

  const auto state = [&] {
    std::vector<std::array<GLint, 4>> values;
    for (const GLenum name :
         {GL_BLEND, GL_SCISSOR_TEST, GL_CULL_FACE, GL_RASTERIZER_DISCARD, GL_DITHER, GL_SCISSOR_BOX,
          GL_VIEWPORT, GL_COLOR_WRITEMASK, GL_CURRENT_PROGRAM, GL_VERTEX_ARRAY_BINDING,
          GL_DRAW_FRAMEBUFFER_BINDING, GL_READ_FRAMEBUFFER_BINDING, GL_ARRAY_BUFFER_BINDING,
          GL_PIXEL_UNPACK_BUFFER_BINDING, GL_UNIFORM_BUFFER_BINDING, GL_ACTIVE_TEXTURE,
          GL_TEXTURE_BINDING_2D, GL_SAMPLER_BINDING, GL_UNPACK_ROW_LENGTH}) {
      api.GetIntegerv(name, values.emplace_back().data());
    }
    for (const GLenum name : {GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START})
      api.GetIntegeri_v(name, 0, values.emplace_back().data());
    return values;
  };
  const auto before = state();
  stage.use({kCounter}, kCounterKeys);
  must(stage.gpu->draw(*stage.chain, {.input_size = {2, 2}, .output_size = {4, 4}}));
  CHECK(state() == before);
  CHECK(stage.picture() == solid_image({4, 4}, {1, 0, 77, 255}));
}

TEST_CASE("A pack's best GLSL for the context is chosen", "[chains]") {
  TestStage stage(Host::Gl);
  const Context context = uncached_context();
  must(context.pack({stage.write_preset({{}})}, stage.path("p.halpack"),
                    {.targets = {Glsl{150}, Glsl{330}, Glsl{320, true}, Hlsl{}}}));
  const Preset preset = must(context.open(stage.path("p.halpack")));
  CHECK(must(gl_target(stage.gpu->handles().gl, &preset)) == AnyTarget(Glsl{330}));
}

}  // namespace
}  // namespace halation::test
