// What only the Direct3D backends do.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <chrono>

#include "loader/programs/bytecode.hpp"
#include "runtime/d3d11/device.hpp"
#include "tests/runtime/counter.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/array_input.hpp"
#include "tests/support/player_stage.hpp"

namespace halation::test {
namespace {

using runtime::d3d11::ComPtr;

#define DIRECT3D ANY_BACKEND(Host::D3D11)

const Frame kFrame{.input_size = {4, 4}, .output_size = {4, 4}};

// FXC refuses a shader whose variables take more than 4,096 registers.
const Shader kTooLarge{
    .main =
        "vec4 all[5000]; for (int i = 0; i < 5000; ++i) all[i] = texelFetch(Source, ivec2(i), 0);"
        "FragColor = all[int(uv.x * 5000.0)];"};

TEST_CASE("A chain draws before FXC has optimised, and then swaps the better code in",
          "[direct3d]") {
  TestStage stage(DIRECT3D);
  const Context context = stage.cached_context();
  stage.use({{}, {.main = "FragColor = texture(Source, uv) + vec4(0, 0, 7, 0) / 255.0;"}});
  const Compiled compiled = stage.chain->compiled();
  const auto is_optimized = [&](const CompiledPass<AnyTarget>& pass) {
    return std::ranges::all_of(
        loader::bytecode_keys(*pass.program, Dxbc{compiled.target.version}),
        [&](const Digest& key) { return loader::Services::of(context).cache->contains(key); });
  };
  must(stage.chain->prepare_all());
  CHECK_FALSE(is_optimized(compiled.passes[1]));

  const auto end = std::chrono::steady_clock::now() + std::chrono::minutes(2);
  must(stage.gpu->set_input(gradient({4, 4})));
  const auto allocations_of_a_frame = [&] {
    std::size_t count = 0;
    must(stage.gpu->submit([&](const headless::Targets& targets) {
      const std::size_t before = allocations_so_far();
      const Result<> drawn = stage.gpu->draw(*stage.chain, kFrame, targets);
      count = allocations_so_far() - before;
      return drawn;
    }));
    REQUIRE(stage.picture() == gradient({4, 4}, 7));
    return count;
  };
  // Once nothing is left to optimise, frames allocate nothing.
  for (int quiet = 0; quiet < 20 || !std::ranges::all_of(compiled.passes, is_optimized);) {
    REQUIRE(std::chrono::steady_clock::now() < end);
    quiet = allocations_of_a_frame() == 0 ? quiet + 1 : 0;
  }
}

TEST_CASE("What FXC refuses is an error that names the pass and the shader", "[direct3d]") {
  TestStage stage(DIRECT3D);
  stage.use({{}, kTooLarge});
  for (const Diagnostic& failure :
       {refusal(stage.chain->prepare_all()), refusal(stage.load({{}, kTooLarge}, "", Dxbc{}))}) {
    INFO(failure.message);
    CHECK(failure.code == "target-error");
    CHECK(failure.pass == 1);
    CHECK(failure.location.file.ends_with("1.slang"));
    CHECK(contains(failure.message, "FXC refuses the fragment stage: error"));
  }
}

TEST_CASE("Bytecode is compiled for each pass's own mipmaps and wrap modes", "[direct3d]") {
  TestStage stage(DIRECT3D);
  const Shader writer{.main = "FragColor = uvec4(gl_FragCoord.x);",
                      .header = "#pragma format R32_UINT",
                      .output_type = "uvec4"};
  const Shader reader{.main = "FragColor = vec4(texture(First, vec2(1.375, 0.5))) / 255.0;",
                      .declarations = "layout(binding = 2) uniform usampler2D First;"};
  const Context context = stage.cached_context();
  for (const auto& [mode, expected] : {std::pair{"repeat", 1}, {"clamp_to_edge", 3}}) {
    const std::string path = stage.write_preset(
        {writer, reader}, fmt::format("alias0 = First\nwrap_mode0 = {0}\nwrap_mode1 = {0}", mode));
    must(context.pack({path}, stage.path("p.halpack"), {.targets = {Dxbc{40}}}));
    stage.gpu->wait();
    stage.chain = must(stage.gpu->create_chain(
        context, must(context.load(stage.path("p.halpack"), AnyTarget(Dxbc{40})))));
    stage.draw(gradient({4, 4}));
    CHECK(pixel(stage.picture(), 0, 0)[0] == expected);
  }
}

TEST_CASE("DXC's bytecode goes through a pack", "[direct3d]") {
  const char* library = std::getenv("HALATION_DXC");
  SKIP_IF(library == nullptr, "HALATION_DXC is not set");
  const Sandbox box;
  const std::string path = box.write_preset({{}});
  const Context context = box.cached_context({.dxc_library = library});
  must(context.pack({path}, box.path("p.halpack"), {.targets = {Dxil{}}}));
  const auto packed = must(uncached_context().load(box.path("p.halpack"), AnyTarget(Dxil{})));
  CHECK(packed.passes[0].program->fragment.code.starts_with("DXBC"));
  CHECK(contains(packed.passes[0].program->fragment.code, "DXIL"));
  const Context misled({.no_cache = true, .dxc_library = path});
  CHECK(contains(refusal(misled.load(path, Dxil{})).message, "cannot be loaded as DXC"));
}

TEST_CASE("A player takes a pack's bytecode rather than its HLSL", "[direct3d]") {
  PlayerStage stage(DIRECT3D);
  const Context context = stage.cached_context();
  must(context.pack({stage.write("a.slang", tinted(5))}, stage.path("p.halpack"),
                    {.targets = {Hlsl{}, Dxbc{40}, Spirv{}}}));
  const Preset preset = must(context.open(stage.path("p.halpack")));
  CHECK(stage.gpu->target_for(preset) == AnyTarget(Dxbc{40}));
  stage.player.load(preset);
  must(stage.player.wait());
  CHECK(stage.color() == Color{10, 5, 0, 255});
}

TEST_CASE("Each pass is timed, and can be shown", "[direct3d]") {
  TestStage stage(DIRECT3D);
  const Context context = stage.cached_context();
  const std::string path = stage.write_preset({{}, {.main = "FragColor = vec4(1);"}});
  stage.chain = must(stage.gpu->create_chain(context, must(context.load(path, stage.gpu->target())),
                                             {.inspect_passes = true}));
  stage.draw(gradient({4, 4}));
  stage.gpu->wait();
  const std::vector<double> times = stage.chain->pass_times();
  REQUIRE(times.size() == 2);
  for (const double time : times) CHECK(time >= 0);
  stage.draw(gradient({4, 4}), {.show_pass = 0});
  CHECK(stage.picture() == gradient({4, 4}));
}

TEST_CASE("Direct3D refuses what is not as the host says, and keeps the history", "[direct3d]") {
  TestStage stage(DIRECT3D);
  const Context context = stage.cached_context();
  CHECK(refusal(stage.gpu->create_chain(context, must(stage.load({{}})))).code == "bad-target");
  CHECK(refusal(d3d11_target({})).code == "bad-argument");
  CHECK(refusal(d3d12_target({.device = stage.gpu->handles().d3d11.device})).code ==
        "bad-argument");

  stage.write("lut.png", gradient({2, 2}, 77));
  stage.use({kCounter}, kCounterKeys);
  const Image input = gradient({4, 4});
  stage.draw(input);
  const auto cause = [&](const Frame& frame) {
    return refusal(stage.gpu->draw(*stage.chain, frame)).message;
  };
  CHECK(contains(cause({.input_size = {2, 4}, .output_size = {4, 4}}), "the input texture is 4x4"));
  CHECK(contains(cause({.input_size = {4, 4}, .output_size = {8, 4}}), "the output is 4x4"));
  CHECK(contains(cause({.input_size = {4, 4}, .output_size = {4, 4}, .input_layer = 1}),
                 "no layer 1"));
  const auto with = [&](auto change) {
    return [&, change](headless::Targets targets) {
      change(targets);
      return stage.gpu->draw(*stage.chain, kFrame, targets);
    };
  };
  CHECK(contains(refusal(submit_with_array(*stage.gpu, input, 0, with([](auto&) {}))).message,
                 "needs an input_layer"));
  CHECK_FALSE(stage.gpu->submit(with([](headless::Targets& targets) {
    targets.d3d11.output = targets.d3d11.input;
    targets.d3d12.output = targets.d3d12.input;
  })));
  CHECK_FALSE(stage.gpu->submit(with([](headless::Targets& targets) { targets = {}; })));
  stage.draw(input);
  CHECK(pixel(stage.picture(), 0, 0)[0] == 2);
}

TEST_CASE("Direct3D 12 refuses a view format that would remove the device", "[d3d12]") {
  TestStage stage(Host::D3D12, /*bgra=*/true);
  stage.render({{}}, "", gradient({4, 4}));
  const auto member = GENERATE(&D3D12Targets::input_format, &D3D12Targets::output_format);
  const auto draw = [&](DXGI_FORMAT format) {
    return stage.gpu->submit([&](headless::Targets targets) {
      targets.d3d12.*member = format;
      return stage.chain->draw(kFrame, targets.d3d12);
    });
  };
  CHECK(contains(refusal(draw(DXGI_FORMAT_R8G8B8A8_UNORM)).message, "cannot be viewed as 28"));
  CHECK(contains(refusal(draw(DXGI_FORMAT_B8G8R8A8_TYPELESS)).message, "typeless"));
  must(draw(DXGI_FORMAT_B8G8R8A8_UNORM));
}

// COM's own count of references shows what a chain still holds.
ULONG references_to(void* object) {
  static_cast<IUnknown*>(object)->AddRef();
  return static_cast<IUnknown*>(object)->Release();
}

TEST_CASE("Freeing or abandoning a chain releases the device", "[direct3d]") {
  TestStage stage(DIRECT3D);
  stage.write("lut.png", gradient({2, 2}, 77));
  const auto play = [&](bool abandons) {
    stage.use({kCounter}, kCounterKeys);
    for (int i = 0; i < 4; ++i) stage.draw(gradient({4, 4}));
    stage.gpu->wait();
    if (abandons) stage.chain->abandon();
    stage.chain.reset();
    const headless::Handles& handles = stage.gpu->handles();
    return references_to(stage.host() == Host::D3D11 ? handles.d3d11.device : handles.d3d12.device);
  };
  const ULONG usual = play(false);
  CHECK(play(true) == usual);
  CHECK(play(false) == usual);
}

// Sets state that would spoil a frame, and reads back what a frame must leave alone.
class AwkwardHost {
 public:
  explicit AwkwardHost(const D3D11Device& host) : device_(must(runtime::d3d11::Device::of(host))) {
    device_->GetImmediateContext(&context_);
    D3D11_BLEND_DESC no_writes{};
    no_writes.RenderTarget[0] = {
        FALSE,           D3D11_BLEND_ONE,  D3D11_BLEND_ZERO,   D3D11_BLEND_OP_ADD,
        D3D11_BLEND_ONE, D3D11_BLEND_ZERO, D3D11_BLEND_OP_ADD, 0};
    const D3D11_RASTERIZER_DESC culling{
        .FillMode = D3D11_FILL_WIREFRAME, .CullMode = D3D11_CULL_FRONT, .ScissorEnable = TRUE};
    ComPtr<ID3D11BlendState> blend;
    ComPtr<ID3D11RasterizerState> rasterizer;
    REQUIRE(SUCCEEDED(device_->CreateBlendState(&no_writes, &blend)));
    REQUIRE(SUCCEEDED(device_->CreateRasterizerState(&culling, &rasterizer)));
    const auto buffer = must(device_.make_constant_buffer(1024));
    const auto quads = must(device_.make_quads());
    const auto image = [&] {
      return must(device_.make_image({PlannedImage::Role::Target, {2, 2}},
                                     DXGI_FORMAT_R8G8B8A8_UNORM, nullptr));
    };
    const D3D11_VIEWPORT viewports[] = {{1, 2, 3, 4, 0, 1}, {0, 0, 1, 1, 0, 1}};
    const UINT sixteen = 16;
    context_->OMSetBlendState(blend.Get(), nullptr, 2);
    context_->OMSetRenderTargets(1, image().levels[0].target.GetAddressOf(), nullptr);
    context_->RSSetState(rasterizer.Get());
    context_->RSSetViewports(2, viewports);
    context_->IASetPrimitiveTopology(D3D11_PRIMITIVE_TOPOLOGY_POINTLIST);
    context_->IASetVertexBuffers(0, 1, quads.GetAddressOf(), &sixteen, &sixteen);
    context_->PSSetShaderResources(3, 1, image().view.GetAddressOf());
    context_->VSSetConstantBuffers(0, 1, buffer.GetAddressOf());
    newer_ = runtime::direct3d::query<ID3D11DeviceContext1>(context_.Get());
    REQUIRE(newer_);
    newer_->PSSetConstantBuffers1(0, 1, buffer.GetAddressOf(), &sixteen, &sixteen);
  }

  std::string state() const {
    ComPtr<ID3D11BlendState> blend;
    ComPtr<ID3D11RenderTargetView> target;
    ComPtr<ID3D11RasterizerState> rasterizer;
    ComPtr<ID3D11InputLayout> layout;
    ComPtr<ID3D11PixelShader> pixel_shader;
    ComPtr<ID3D11VertexShader> vertex_shader;
    ComPtr<ID3D11ShaderResourceView> view;
    ComPtr<ID3D11SamplerState> sampler;
    std::array<ComPtr<ID3D11Buffer>, 3> buffers;
    std::array<UINT, 6> numbers{};
    std::array<D3D11_VIEWPORT, 2> viewports{};
    D3D11_PRIMITIVE_TOPOLOGY topology{};
    context_->OMGetBlendState(&blend, nullptr, numbers.data());
    context_->OMGetRenderTargets(1, &target, nullptr);
    context_->RSGetState(&rasterizer);
    context_->RSGetViewports(&(numbers[1] = 2), viewports.data());
    context_->IAGetInputLayout(&layout);
    context_->IAGetPrimitiveTopology(&topology);
    context_->IAGetVertexBuffers(0, 1, &buffers[0], &numbers[2], &numbers[3]);
    context_->VSGetShader(&vertex_shader, nullptr, nullptr);
    context_->PSGetShader(&pixel_shader, nullptr, nullptr);
    context_->PSGetShaderResources(3, 1, &view);
    context_->PSGetSamplers(3, 1, &sampler);
    context_->VSGetConstantBuffers(0, 1, &buffers[1]);
    newer_->PSGetConstantBuffers1(0, 1, &buffers[2], &numbers[4], &numbers[5]);
    const std::array<const void*, 11> objects{
        blend.Get(),        target.Get(),        rasterizer.Get(), layout.Get(),
        pixel_shader.Get(), vertex_shader.Get(), view.Get(),       sampler.Get(),
        buffers[0].Get(),   buffers[1].Get(),    buffers[2].Get()};
    return fmt::format("{} {} {} {} {}", fmt::join(objects, " "), fmt::join(numbers, " "),
                       static_cast<int>(topology), viewports[0].Width, viewports[1].Width);
  }

 private:
  runtime::d3d11::Device device_;
  ComPtr<ID3D11DeviceContext> context_;
  ComPtr<ID3D11DeviceContext1> newer_;
};

TEST_CASE("The host's Direct3D 11 state does not spoil the picture, and is put back", "[d3d11]") {
  TestStage stage(Host::D3D11);
  stage.write("lut.png", gradient({2, 2}, 77));
  D3D11Device device = stage.gpu->handles().d3d11;
  device.no_state_restore = GENERATE(false, true);
  stage.chain = must(Chain::create(
      stage.cached_context(),
      share(must(stage.load({kCounter}, kCounterKeys, stage.gpu->target()))), device));
  const AwkwardHost host(device);
  const std::string before = host.state();
  stage.draw(gradient({2, 2}));
  CHECK((host.state() == before) != device.no_state_restore);
  CHECK(stage.picture() == solid_image({4, 4}, {1, 0, 77, 255}));
}

}  // namespace
}  // namespace halation::test
