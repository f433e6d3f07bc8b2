// The drop-in library, opened and called as its real clients do.
#include <cstring>
#include <tuple>

#include "runtime/gl/api.hpp"
#include "tests/capi/drop_in.hpp"
#include "tests/support/stage.hpp"
#include "tests/support/system.hpp"

namespace halation::test {
namespace {

constexpr std::uint32_t kGlRgba8 = 0x8058;

struct Client : TestStage {
  explicit Client(Host host, bool bgra = false) : TestStage(host, bgra) {
    set_user_cache_base(path());
    loader = gpu->handles().gl.get_proc_address;
    must(gpu->set_input(gradient({4, 4}, 5)));
  }

  libra::Preset* preset_of(const Shader& shader, std::string_view keys = {}) const {
    libra::Preset* preset = nullptr;
    ok(LIBRA(preset_create)(write_preset({shader}, keys).c_str(), &preset));
    return preset;
  }

  static const void* load_gl(const char* name) { return loader(name); }

  libra::VulkanDevice vulkan() const {
    const VulkanDevice& device = gpu->handles().vulkan;
    return {device.physical_device, device.instance, device.device, nullptr,
            device.get_instance_proc_addr};
  }

  Image draw_gl(libra::Chain** handle, const libra::FrameOptions* options = nullptr,
                Size declared = {4, 4}, const libra::Viewport* viewport = nullptr) {
    must(gpu->submit([&](const headless::Targets& targets) {
      ok(LIBRA(gl_filter_chain_frame)(
          handle, 7, {targets.gl.input_texture, kGlRgba8, declared.width, declared.height},
          {targets.gl.output_texture, kGlRgba8, 4, 4}, viewport, nullptr, options));
      return Result<>();
    }));
    return picture();
  }

  static inline std::function<void*(const char*)> loader;
};

const Shader kTinted{.main = "FragColor = texture(Source, uv) + vec4(0, 0, TINT / 255.0, 0);",
                     .members = "float TINT;",
                     .header = "#pragma parameter TINT \"Tint\" 1 0 99 2"};

TEST_CASE("ares: a GL 3.2 context, null options, and an output of unsized GL_RGB",
          "[librashader][gl32]") {
  Client client(Host::Gl);
  CHECK(LIBRA(instance_abi_version)() == 2);
  CHECK(LIBRA(instance_api_version)() == 5);
  libra::Chain* chain = nullptr;
  libra::Preset* preset = nullptr;
  ok(LIBRA(gl_filter_chain_free)(&chain));
  ok(LIBRA(preset_free)(&preset));
  preset = client.preset_of(kTinted);
  ok(LIBRA(gl_filter_chain_create)(&preset, Client::load_gl, nullptr, &chain));
  CHECK(preset == nullptr);
  ok(LIBRA(preset_free)(&preset));

  const runtime::gl::Api api = must(runtime::gl::Api::load(client.gpu->handles().gl));
  must(client.gpu->submit([&](const headless::Targets& targets) {
    api.BindTexture(GL_TEXTURE_2D, targets.gl.output_texture);
    api.TexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 4, 4, 0, GL_RGB, GL_UNSIGNED_BYTE, nullptr);
    ok(LIBRA(gl_filter_chain_frame)(&chain, 0, {targets.gl.input_texture, kGlRgba8, 4, 4},
                                    {targets.gl.output_texture, GL_RGB, 4, 4}, nullptr, nullptr,
                                    nullptr));
    return Result<>();
  }));
  CHECK(client.picture() == gradient({4, 4}, 6));
  ok(LIBRA(gl_filter_chain_free)(&chain));
  CHECK(chain == nullptr);
}

TEST_CASE("The drop-in uses a cache that was filled for a lower GLSL", "[librashader]") {
  Client client(Host::Gles);
  libra::Preset* preset = client.preset_of(kTinted);
  const Context context = client.cached_context({.cache_folder = client.path("halation")});
  const std::vector<std::string> paths{client.path("p.slangp")};
  must(context.precompile(paths, {.targets = {Glsl{300, true}}}));
  libra::Chain* chain = nullptr;
  ok(LIBRA(gl_filter_chain_create)(&preset, Client::load_gl, nullptr, &chain));
  CHECK(client.draw_gl(&chain) == gradient({4, 4}, 6));
  ok(LIBRA(gl_filter_chain_free)(&chain));
  // The context's own version was not compiled, so it is still missing.
  REQUIRE(client.gpu->target() != Glsl{300, true});
  const auto for_one_target = context.statistics().shaders_compiled;
  must(context.precompile(paths, {.targets = {client.gpu->target()}}));
  CHECK(context.statistics().shaders_compiled == 2 * for_one_target);
}

TEST_CASE("The drop-in bakes the values of the first frame, unless that is turned off",
          "[librashader]") {
  Client client(Host::Gl);
  const bool bakes = GENERATE(false, true);
  set_environment("HALATION_AUTO_BAKE", bakes ? "" : "0");
  libra::Preset* preset = client.preset_of(kTinted);
  libra::Chain* chain = nullptr;
  ok(LIBRA(gl_filter_chain_create)(&preset, Client::load_gl, nullptr, &chain));
  set_environment("HALATION_AUTO_BAKE", "");
  for (const int tint : {30, 40}) {
    ok(LIBRA(gl_filter_chain_set_param)(&chain, "TINT", static_cast<float>(tint)));
    CHECK(client.draw_gl(&chain) == gradient({4, 4}, 5 + tint));
  }
  ok(LIBRA(gl_filter_chain_free)(&chain));

  const Context context = client.cached_context({.cache_folder = client.path("halation")});
  Preset opened = must(context.open(client.path("p.slangp")));
  must(opened.set_parameter("TINT", 30));
  must(context.compile(opened, must(gl_target(client.gpu->handles().gl)), {.bake = true}));
  CHECK(context.statistics().shaders_compiled == (bakes ? 0 : 1));
}

TEST_CASE("The drop-in writes the shader's own alpha and encoding", "[librashader]") {
  Client client(Host::Gl);
  libra::Preset* preset = client.preset_of({.main = "FragColor = vec4(0.4, 0.4, 0.4, 0.2);",
                                            .header = "#pragma format A2B10G10R10_UNORM_PACK32"});
  libra::Chain* chain = nullptr;
  ok(LIBRA(gl_filter_chain_create)(&preset, Client::load_gl, nullptr, &chain));
  const libra::Viewport viewport{1, 1, 2, 2};
  const Image picture = client.draw_gl(&chain, nullptr, {4, 4}, &viewport);
  CHECK(pixel(picture, 1, 1) == Color{102, 102, 102, 51});
  CHECK(pixel(picture, 0, 0) == Color{});
  ok(LIBRA(gl_filter_chain_free)(&chain));
}

TEST_CASE("86Box: dynamic rendering, BGRA, and several chains in series", "[librashader]") {
  Client client(Host::Vulkan, true);
  std::array<libra::Chain*, 2> chains{};
  const libra::VulkanOptions options{5, 0, false, true, false};
  libra::Preset* preset = client.preset_of(kTinted);
  ok(LIBRA(vk_filter_chain_create)(&preset, client.vulkan(), &options, chains.data()));
  preset = client.preset_of(kTinted, "TINT = 10");
  ok(LIBRA(vk_filter_chain_create_deferred)(&preset, client.vulkan(), nullptr, &options,
                                            &chains[1]));
  ok(LIBRA(vk_filter_chain_set_param)(chains.data(), "TINT", 20));
  float tint = 0;
  ok(LIBRA(vk_filter_chain_get_param)(&chains[1], "TINT", &tint));
  CHECK(tint == 10);
  const auto draw = [&](libra::Chain*& chain) {
    must(client.gpu->submit([&](const headless::Targets& targets) {
      const auto& [commands, in, out] = targets.vulkan;
      ok(LIBRA(vk_filter_chain_frame)(&chain, commands, 1, {in.image, in.format, 4, 4},
                                      {out.image, out.format, 4, 4}, nullptr, nullptr, nullptr));
      return Result<>();
    }));
    must(client.gpu->set_input(client.picture()));
  };
  for (libra::Chain*& chain : chains) draw(chain);
  CHECK(client.picture() == gradient({4, 4}, 35));
  std::uint32_t active = 9;
  ok(LIBRA(vk_filter_chain_set_active_pass_count)(chains.data(), 0));
  ok(LIBRA(vk_filter_chain_get_active_pass_count)(chains.data(), &active));
  CHECK(active == 0);
  client.set_output({4, 4}, 9);
  draw(chains[0]);
  CHECK(client.picture() == solid_image({4, 4}, {9, 9, 9, 9}));
  for (libra::Chain*& chain : chains) ok(LIBRA(vk_filter_chain_free)(&chain));
}

TEST_CASE("Mesen: counting parameters, a zeroed struct, and an input smaller than its texture",
          "[librashader]") {
  Client client(Host::Gl);
  libra::Preset* preset = nullptr;
  // Counting must compile nothing, so it works even for a shader that would not compile.
  ok(LIBRA(preset_create_with_options)(
      client.write_preset({{.main = "nonsense", .header = kTinted.header}}, "TINT = 3").c_str(),
      nullptr, nullptr, &preset));
  libra::ParameterList list{};
  ok(LIBRA(preset_get_runtime_params)(&preset, &list));
  libra::Chain* chain = nullptr;
  CHECK(errno_of(LIBRA(gl_filter_chain_create)(&preset, Client::load_gl, nullptr, &chain)) ==
        libra::Errno::Reflect);
  CHECK(preset == nullptr);
  REQUIRE(list.length == 1);
  CHECK(fmt::format("{} {} {} {}", list.parameters->name, list.parameters->description,
                    list.parameters->initial, list.parameters->step) == "TINT Tint 3 2");
  ok(LIBRA(preset_free_runtime_params)(list));

  preset = client.preset_of(
      {.main = "FragColor = vec4(SourceSize.xy, FrameCount, TotalSubFrames) / 255.0;",
       .members = "vec4 SourceSize; uint FrameCount; uint TotalSubFrames;"});
  const libra::GlOptions zeroed{};
  ok(LIBRA(gl_filter_chain_create)(&preset, Client::load_gl, &zeroed, &chain));
  const libra::FrameOptions defaults{};
  const libra::Viewport viewport{2, 0, 2, 4};
  const Image picture = client.draw_gl(&chain, &defaults, {3, 2}, &viewport);
  CHECK(pixel(picture, 2, 0) == Color{3, 2, 7, 1});
  CHECK(pixel(picture, 1, 0) == Color{});
  ok(LIBRA(gl_filter_chain_free)(&chain));
}

TEST_CASE("Only the fields that a struct's version covers are read", "[librashader]") {
  Client client(Host::Gl);
  libra::Preset* preset = client.preset_of(
      {.main = "FragColor = vec4(TotalSubFrames, FrameTimeDelta / 1000u, ExpandGamut, Gyroscope.y) "
               "/ 255.0;",
       .members = "uint TotalSubFrames, FrameTimeDelta, ExpandGamut; vec3 Gyroscope;"});
  libra::Chain* chain = nullptr;
  ok(LIBRA(gl_filter_chain_create)(&preset, Client::load_gl, nullptr, &chain));
  libra::FrameOptions options{};
  std::tie(options.total_subframes, options.frametime_delta, options.expand_gamut,
           options.gyroscope[1]) = std::tuple{2U, 33U, 3U, 4.0F};
  const std::pair<std::size_t, Color> versions[] = {{16, {1, 16, 0, 0}}, {32, {2, 16, 0, 0}},
                                                    {40, {2, 33, 0, 0}}, {40, {2, 33, 0, 0}},
                                                    {56, {2, 33, 3, 0}}, {88, {2, 33, 3, 4}}};
  for (const auto& [size, expected] : versions) {
    // No longer than that version's struct, so that AddressSanitizer sees a read past it.
    std::vector<std::size_t> exact(size / sizeof(std::size_t));
    std::memcpy(exact.data(), &options, size);
    CHECK(pixel(client.draw_gl(&chain, reinterpret_cast<const libra::FrameOptions*>(exact.data())),
                0, 0) == expected);
    ++options.version;
  }
  std::uint32_t active = 0;
  float value = 0;
  ok(LIBRA(gl_filter_chain_set_active_pass_count)(&chain, 5));
  ok(LIBRA(gl_filter_chain_get_active_pass_count)(&chain, &active));
  CHECK(active == 1);
  CHECK(errno_of(LIBRA(gl_filter_chain_set_param)(&chain, "NONE", 1)) ==
        libra::Errno::ShaderParameter);
  CHECK(errno_of(LIBRA(gl_filter_chain_get_param)(&chain, nullptr, &value)) ==
        libra::Errno::InvalidParameter);
  ok(LIBRA(gl_filter_chain_free)(&chain));
  CHECK(errno_of(LIBRA(gl_filter_chain_set_param)(&chain, "NONE", 1)) ==
        libra::Errno::InvalidParameter);
}

TEST_CASE("The wildcard context spells values as RetroArch does, and is consumed",
          "[librashader]") {
  const Sandbox box;
  set_user_cache_base(box.path());
  box.write(
      "bsnes/roms/Zelda/vulkan/CORE-REQ-ROT-90/VID-USER-ROT-180/VID-FINAL-ROT-270/SCREEN-ORIENT-0/"
      "VID-ALLOW-CORE-ROT-ON/VIEW-ASPECT-ORIENT-HORZ/CORE-ASPECT-ORIENT-VERT",
      Shader{.header = kTinted.header + "\n#pragma format R16G16B16A16_SFLOAT"});
  const std::string path = box.write(
      "p.slangp",
      "shaders = 1\nshader0 = "
      "$CORE$/$CONTENT-DIR$/$GAME$/$VID-DRV$/$CORE-REQ-ROT$/$VID-USER-ROT$/$VID-FINAL-ROT$/"
      "$SCREEN-ORIENT$/$VID-ALLOW-CORE-ROT$/$VIEW-ASPECT-ORIENT$/$CORE-ASPECT-ORIENT$");
  libra::Wildcards* context = nullptr;
  ok(LIBRA(preset_ctx_create)(&context));
  ok(LIBRA(preset_ctx_set_core_name)(&context, "bsnes"));
  ok(LIBRA(preset_ctx_set_content_dir)(&context, "roms"));
  ok(LIBRA(preset_ctx_set_param)(&context, "GAME", "Zelda"));
  ok(LIBRA(preset_ctx_set_runtime)(&context, 2));
  ok(LIBRA(preset_ctx_set_core_rotation)(&context, 1));
  ok(LIBRA(preset_ctx_set_user_rotation)(&context, 2));
  ok(LIBRA(preset_ctx_set_screen_orientation)(&context, 4));
  ok(LIBRA(preset_ctx_set_allow_rotation)(&context, true));
  ok(LIBRA(preset_ctx_set_view_aspect_orientation)(&context, 1));
  ok(LIBRA(preset_ctx_set_core_aspect_orientation)(&context, 0));
  libra::Preset* preset = nullptr;
  ok(LIBRA(preset_create_with_context)(path.c_str(), &context, &preset));
  CHECK(context == nullptr);
  ok(LIBRA(preset_ctx_free)(&context));

  std::uint32_t color_space = 0;
  float tint = 0;
  ok(LIBRA(preset_color_space)(&preset, &color_space));
  ok(LIBRA(preset_set_param)(&preset, "TINT", 4));
  ok(LIBRA(preset_get_param)(&preset, "TINT", &tint));
  ok(LIBRA(preset_print)(&preset));
  CHECK(std::pair{color_space, tint} == std::pair{2U, 4.0F});
  ok(LIBRA(preset_free)(&preset));

  box.write("mine", Shader{});
  ok(LIBRA(preset_ctx_create)(&context));
  ok(LIBRA(preset_ctx_set_param)(&context, "VID-FINAL-ROT", "mine"));
  ok(LIBRA(preset_ctx_set_user_rotation)(&context, 1));
  ok(LIBRA(preset_create_with_context)(
      box.write("q.slangp", "shaders = 1\nshader0 = $VID-FINAL-ROT$").c_str(), &context, &preset));
  ok(LIBRA(preset_free)(&preset));
  CHECK(errno_of(LIBRA(preset_create)(path.c_str(), &preset)) == libra::Errno::Preset);
  CHECK(errno_of(LIBRA(preset_create)(nullptr, &preset)) == libra::Errno::InvalidParameter);
  CHECK(LIBRA(error_print)(nullptr) == 1);
}

TEST_CASE("Pixels outside the viewport are cleared, as librashader clears them", "[librashader]") {
  Client client(GENERATE(Host::Gl, Host::Vulkan));
  client.set_output({4, 4}, 9);
  libra::Preset* preset = client.preset_of({});
  libra::Chain* chain = nullptr;
  const libra::Viewport viewport{0, 0, 4, 2};
  if (client.host() == Host::Gl) {
    ok(LIBRA(gl_filter_chain_create)(&preset, Client::load_gl, nullptr, &chain));
    client.draw_gl(&chain, nullptr, {4, 4}, &viewport);
  } else {
    ok(LIBRA(vk_filter_chain_create)(&preset, client.vulkan(), nullptr, &chain));
    must(client.gpu->submit([&](const headless::Targets& targets) {
      const auto& [commands, in, out] = targets.vulkan;
      ok(LIBRA(vk_filter_chain_frame)(&chain, commands, 1, {in.image, in.format, 4, 4},
                                      {out.image, out.format, 4, 4}, &viewport, nullptr, nullptr));
      return Result<>();
    }));
  }
  const Image picture = client.picture();
  CHECK(pixel(picture, 1, 1)[0] == 30);
  CHECK(pixel(picture, 1, 2) == Color{});
  ok(client.host() == Host::Gl ? LIBRA(gl_filter_chain_free)(&chain)
                               : LIBRA(vk_filter_chain_free)(&chain));
}

TEST_CASE("An sRGB output is encoded, as librashader encodes it", "[librashader]") {
  Client client(Host::Gl);
  libra::Preset* preset = client.preset_of({.main = "FragColor = vec4(0.5);"});
  libra::Chain* chain = nullptr;
  ok(LIBRA(gl_filter_chain_create)(&preset, Client::load_gl, nullptr, &chain));
  const runtime::gl::Api api = must(runtime::gl::Api::load(client.gpu->handles().gl));
  must(client.gpu->submit([&](const headless::Targets& targets) {
    api.BindTexture(GL_TEXTURE_2D, targets.gl.output_texture);
    api.TexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    ok(LIBRA(gl_filter_chain_frame)(&chain, 0, {targets.gl.input_texture, kGlRgba8, 4, 4},
                                    {targets.gl.output_texture, GL_SRGB8_ALPHA8, 4, 4}, nullptr,
                                    nullptr, nullptr));
    return Result<>();
  }));
  // 1.055 * 0.5^(1 / 2.4) - 0.055 is 187.5 of 255, and alpha is not encoded.
  CHECK(is_near(pixel(client.picture(), 0, 0), {188, 188, 188, 128}));
  ok(LIBRA(gl_filter_chain_free)(&chain));
}

TEST_CASE("A shader's error comes when the chain is made, where ares shows it", "[librashader]") {
  const Client client(Host::Gl);
  libra::Preset* preset = client.preset_of({.header = "#include \"absent.inc\""});
  libra::Chain* chain = nullptr;
  const auto failure =
      taken(LIBRA(gl_filter_chain_create)(&preset, Client::load_gl, nullptr, &chain));
  CHECK(failure.value().first == libra::Errno::Preprocess);
  CHECK(contains(failure.value().second, "absent.inc"));
  CHECK((preset == nullptr && chain == nullptr));
}

}  // namespace
}  // namespace halation::test
