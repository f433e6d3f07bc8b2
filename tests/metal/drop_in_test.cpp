// The drop-in's functions for Metal.
#include "tests/capi/drop_in.hpp"

#include <thread>

#include "tests/support/stage.hpp"
#include "tests/support/system.hpp"

namespace halation::test {
namespace {

libra::Preset* counting_preset(const Sandbox& box) {
  set_user_cache_base(box.path());
  const Shader shader{.main =
                          "FragColor = texture(PassFeedback0, uv) * vec4(0, 0, 1, 0) + "
                          "texture(Source, uv) * vec4(1, 1, 0, 1);"
                          "FragColor.b += STEP * float(FrameCount) / 255.0;",
                      .members = "float STEP; uint FrameCount;",
                      .declarations = "layout(binding = 2) uniform sampler2D PassFeedback0;",
                      .header = "#pragma parameter STEP \"Step\" 1 0 9"};
  libra::Preset* preset = nullptr;
  ok(LIBRA(preset_create)(box.write_preset({shader, {}}).c_str(), &preset));
  return preset;
}

TEST_CASE("The drop-in draws on Metal as ares calls it", "[metal]") {
  TestStage stage(Host::Metal, /*bgra=*/true);
  must(stage.gpu->set_input(gradient({4, 4})));
  libra::Preset* preset = counting_preset(stage);
  libra::Chain* chain = nullptr;
  // Its threads have no autorelease pool of ours, and it waits for none of its frames.
  libra::Error* error = nullptr;
  std::thread([&] {
    error =
        LIBRA(mtl_filter_chain_create)(&preset, stage.gpu->handles().metal_queue, nullptr, &chain);
  }).join();
  ok(error);
  CHECK(preset == nullptr);
  for (std::size_t count = 1; count <= 4; ++count) {
    must(stage.gpu->submit([&](const headless::Targets& targets) {
      std::thread([&error, &chain, count, images = targets.metal] {
        error = LIBRA(mtl_filter_chain_frame)(&chain, images.command_buffer, count, images.input,
                                              images.output, nullptr, nullptr, nullptr);
      }).join();
      return Result<>();
    }));
    ok(error);
  }
  ok(LIBRA(mtl_filter_chain_free)(&chain));
  CHECK(stage.picture() == gradient({4, 4}, 1 + 2 + 3 + 4));
}

TEST_CASE("The drop-in's other functions work on Metal", "[metal]") {
  TestStage stage(Host::Metal);
  must(stage.gpu->set_input(gradient({4, 4})));
  libra::Preset* preset = counting_preset(stage);
  libra::Chain* chain = nullptr;
  ok(LIBRA(mtl_filter_chain_create_deferred)(&preset, stage.gpu->handles().metal_queue, nullptr,
                                             nullptr, &chain));
  ok(LIBRA(mtl_filter_chain_set_param)(&chain, "STEP", 7));
  float step = 0;
  ok(LIBRA(mtl_filter_chain_get_param)(&chain, "STEP", &step));
  CHECK(step == 7);
  ok(LIBRA(mtl_filter_chain_set_active_pass_count)(&chain, 1));
  std::uint32_t passes = 0;
  ok(LIBRA(mtl_filter_chain_get_active_pass_count)(&chain, &passes));
  CHECK(passes == 1);

  must(stage.gpu->submit([&](const headless::Targets& targets) {
    const auto [commands, input, output] = targets.metal;
    const libra::Viewport viewport{2, 0, 2, 4};
    CHECK(errno_of(LIBRA(mtl_filter_chain_frame)(&chain, commands, 1, nullptr, output, nullptr,
                                                 nullptr, nullptr)) ==
          libra::Errno::InvalidParameter);
    ok(LIBRA(mtl_filter_chain_frame)(&chain, commands, 1, input, output, &viewport, nullptr,
                                     nullptr));
    return Result<>();
  }));
  const Image picture = stage.picture();
  CHECK(pixel(picture, 1, 0)[2] == 0);
  CHECK(pixel(picture, 2, 0)[2] == 7);
  ok(LIBRA(mtl_filter_chain_free)(&chain));
}

}  // namespace
}  // namespace halation::test
