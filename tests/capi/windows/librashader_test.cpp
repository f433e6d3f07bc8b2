// The drop-in's functions for Direct3D.
#include "capi/librashader/windows/abi.hpp"
#include "runtime/d3d12/device.hpp"
#include "tests/capi/drop_in.hpp"
#include "tests/support/stage.hpp"
#include "tests/support/system.hpp"

namespace halation::test {
namespace {

using Kind = libra::D3D12Image::Kind;

libra::Preset* tinted_preset(const Sandbox& box) {
  set_user_cache_base(box.path());
  const Shader shader{.main = "FragColor = texture(Source, uv) + vec4(0, 0, TINT / 255.0, 0);",
                      .members = "float TINT;",
                      .header = "#pragma parameter TINT \"Tint\" 1 0 99"};
  libra::Preset* preset = nullptr;
  ok(LIBRA(preset_create)(box.write_preset({shader}).c_str(), &preset));
  return preset;
}

// This is what librashader's clients pass to draw upside down.
constexpr float kFlipped[16] = {2, 0, 0, 0, 0, -2, 0, 0, 0, 0, 0, 0, -1, 1, 0, 1};

TEST_CASE("The drop-in draws on Direct3D 11", "[d3d11]") {
  TestStage stage(Host::D3D11, true);
  must(stage.gpu->set_input(gradient({4, 4}, 5)));
  libra::Preset* preset = tinted_preset(stage);
  libra::Chain* chain = nullptr;
  ok(LIBRA(d3d11_filter_chain_create)(&preset, stage.gpu->handles().d3d11.device, nullptr, &chain));
  CHECK(preset == nullptr);
  const auto draw = [&](const float* mvp) {
    must(stage.gpu->submit([&](const headless::Targets& targets) {
      ok(LIBRA(d3d11_filter_chain_frame)(
          &chain, nullptr, 0, static_cast<ID3D11ShaderResourceView*>(targets.d3d11.input),
          static_cast<ID3D11RenderTargetView*>(targets.d3d11.output), nullptr, mvp, nullptr));
      return Result<>();
    }));
    return stage.picture();
  };
  CHECK(draw(nullptr) == gradient({4, 4}, 6));
  ok(LIBRA(d3d11_filter_chain_set_param)(&chain, "TINT", 20));
  CHECK(pixel(draw(kFlipped), 1, 0) == Color{30, 70, 25, 255});
  CHECK(errno_of(LIBRA(d3d11_filter_chain_frame)(&chain, nullptr, 0, nullptr, nullptr, nullptr,
                                                 nullptr, nullptr)) ==
        libra::Errno::InvalidParameter);
  ok(LIBRA(d3d11_filter_chain_free)(&chain));
}

TEST_CASE("The drop-in draws on Direct3D 12, from resources or from descriptors", "[d3d12]") {
  TestStage stage(Host::D3D12);
  must(stage.gpu->set_input(gradient({4, 4}, 5)));
  const auto device = must(runtime::d3d12::Device::of(stage.gpu->handles().d3d12));
  const auto outputs = must(device.make_heap(D3D12_DESCRIPTOR_HEAP_TYPE_RTV, 1));
  const D3D12_DESCRIPTOR_HEAP_DESC unseen{D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, 1};
  runtime::d3d12::DescriptorHeap inputs;
  REQUIRE(SUCCEEDED(device->CreateDescriptorHeap(&unseen, IID_PPV_ARGS(&inputs.handle))));

  libra::Preset* preset = tinted_preset(stage);
  libra::Chain* chain = nullptr;
  // A client of version 2 has no count of frames, so these bytes are not its own.
  const libra::D3D12Options options{.version = 2, .frames_in_flight = 9999};
  ok(LIBRA(d3d12_filter_chain_create_deferred)(&preset, device.handle.Get(), nullptr, &options,
                                               &chain));
  const bool has_views = GENERATE(false, true);
  must(stage.gpu->submit([&](const headless::Targets& targets) {
    libra::D3D12Image input{Kind::Resource, {static_cast<ID3D12Resource*>(targets.d3d12.input)}};
    libra::D3D12Image output{Kind::Resource, {static_cast<ID3D12Resource*>(targets.d3d12.output)}};
    if (has_views) {
      device->CreateShaderResourceView(input.resource, nullptr, inputs.for_writing(0));
      device->CreateRenderTargetView(output.resource, nullptr, outputs.for_writing(0));
      input = {.kind = Kind::Source, .source = {inputs.for_writing(0).ptr, input.resource}};
      output = {.kind = Kind::Output,
                .output = {outputs.for_writing(0).ptr, DXGI_FORMAT_R8G8B8A8_UNORM, 4, 4}};
      CHECK(errno_of(LIBRA(d3d12_filter_chain_frame)(&chain, targets.d3d12.command_list, 0, output,
                                                     input, nullptr, nullptr, nullptr)) ==
            libra::Errno::InvalidParameter);
    }
    ok(LIBRA(d3d12_filter_chain_frame)(&chain, targets.d3d12.command_list, 0, input, output,
                                       nullptr, nullptr, nullptr));
    return Result<>();
  }));
  CHECK(stage.picture() == gradient({4, 4}, 6));

  must(stage.gpu->set_input(solid_image({4, 4}, {1, 2, 3, 4})));
  must(stage.gpu->submit([&](const headless::Targets& targets) {
    const libra::Viewport viewport{1, 1, 2, 2};
    ok(LIBRA(d3d12_filter_chain_frame)(
        &chain, targets.d3d12.command_list, 0,
        {Kind::Resource, {static_cast<ID3D12Resource*>(targets.d3d12.input)}},
        {Kind::Resource, {static_cast<ID3D12Resource*>(targets.d3d12.output)}}, &viewport, nullptr,
        nullptr));
    return Result<>();
  }));
  CHECK(pixel(stage.picture(), 0, 0) == Color{0, 0, 0, 255});
  CHECK(pixel(stage.picture(), 1, 1) == Color{1, 2, 4, 4});
  ok(LIBRA(d3d12_filter_chain_free)(&chain));
}

TEST_CASE("The drop-in's functions for Direct3D 9 fail", "[librashader]") {
  const Sandbox box;
  libra::Preset* preset = tinted_preset(box);
  libra::Chain* chain = nullptr;
  CHECK(contains(
      taken(LIBRA(d3d9_filter_chain_create)(&preset, nullptr, nullptr, &chain)).value().second,
      "Direct3D 9"));
  CHECK(preset == nullptr);
  CHECK(errno_of(LIBRA(d3d9_filter_chain_frame)(&chain, 0, nullptr, nullptr, nullptr, nullptr,
                                                nullptr)) == libra::Errno::Runtime);
}

}  // namespace
}  // namespace halation::test
