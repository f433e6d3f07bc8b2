// The expected answers are from "D3D12 Relaxed Format Casting Rules", in Microsoft's DirectX-Specs.
#include "runtime/d3d12/view_formats.hpp"

#include "runtime/d3d12/device.hpp"
#include "tests/support/stage.hpp"

namespace halation::test {
namespace {

TEST_CASE("A typed texture is never viewed across float, or across SNORM and UNORM", "[runtime]") {
  enum class Allowed { Never, WithTypedCasts, Always };
  const std::tuple<DXGI_FORMAT, DXGI_FORMAT, Allowed> cases[] = {
      {DXGI_FORMAT_R16G16B16A16_FLOAT, DXGI_FORMAT_R16G16B16A16_FLOAT, Allowed::Always},
      {DXGI_FORMAT_R16G16B16A16_TYPELESS, DXGI_FORMAT_R16G16B16A16_FLOAT, Allowed::Always},
      {DXGI_FORMAT_R16G16B16A16_TYPELESS, DXGI_FORMAT_R16G16B16A16_SNORM, Allowed::Always},
      {DXGI_FORMAT_B8G8R8A8_TYPELESS, DXGI_FORMAT_B8G8R8A8_UNORM_SRGB, Allowed::Always},
      {DXGI_FORMAT_R8G8B8A8_UNORM, DXGI_FORMAT_R8G8B8A8_UNORM_SRGB, Allowed::WithTypedCasts},
      {DXGI_FORMAT_B8G8R8X8_UNORM_SRGB, DXGI_FORMAT_B8G8R8X8_UNORM, Allowed::WithTypedCasts},
      {DXGI_FORMAT_R10G10B10A2_UINT, DXGI_FORMAT_R10G10B10A2_UNORM, Allowed::WithTypedCasts},
      {DXGI_FORMAT_R8_SNORM, DXGI_FORMAT_R8_SINT, Allowed::WithTypedCasts},
      {DXGI_FORMAT_R16G16B16A16_FLOAT, DXGI_FORMAT_R16G16B16A16_UNORM, Allowed::Never},
      {DXGI_FORMAT_R16G16_UNORM, DXGI_FORMAT_R16G16_FLOAT, Allowed::Never},
      {DXGI_FORMAT_R32_UINT, DXGI_FORMAT_R32_FLOAT, Allowed::Never},
      {DXGI_FORMAT_R8G8B8A8_SNORM, DXGI_FORMAT_R8G8B8A8_UNORM, Allowed::Never},
      {DXGI_FORMAT_R8G8B8A8_UNORM_SRGB, DXGI_FORMAT_R8G8B8A8_SNORM, Allowed::Never},
      {DXGI_FORMAT_R8G8B8A8_TYPELESS, DXGI_FORMAT_B8G8R8A8_UNORM, Allowed::Never}};
  for (const auto& [texture, view, allowed] : cases) {
    INFO(texture << " viewed as " << view);
    CHECK(runtime::d3d12::can_cast(texture, view, false) == (allowed == Allowed::Always));
    CHECK(runtime::d3d12::can_cast(texture, view, true) == (allowed != Allowed::Never));
  }
}

TEST_CASE("Direct3D 12 refuses a UNORM view of a float texture, and goes on drawing", "[d3d12]") {
  TestStage stage(Host::D3D12);
  stage.render({{}}, "", gradient({4, 4}));
  const auto device = must(runtime::d3d12::Device::of(stage.gpu->handles().d3d12));
  const bool is_input = GENERATE(true, false);
  const auto floats = must(device.make_texture(
      {4, 4}, 1, 1, DXGI_FORMAT_R16G16B16A16_FLOAT, D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET,
      is_input ? runtime::d3d12::kReadable : D3D12_RESOURCE_STATE_RENDER_TARGET));
  const Diagnostic failure = refusal(stage.gpu->submit([&](headless::Targets targets) {
    (is_input ? targets.d3d12.input : targets.d3d12.output) = floats.Get();
    (is_input ? targets.d3d12.input_format : targets.d3d12.output_format) =
        DXGI_FORMAT_R16G16B16A16_UNORM;
    return stage.chain->draw({.input_size = {4, 4}, .output_size = {4, 4}}, targets.d3d12);
  }));
  CHECK(failure.code == "bad-argument");
  CHECK(contains(failure.message, "DXGI_FORMAT 10, which cannot be viewed as 11"));
  stage.draw(gradient({4, 4}, 9));
  CHECK(stage.picture() == gradient({4, 4}, 9));
}

}  // namespace
}  // namespace halation::test
