// A player's hold on a Direct3D device.
#include "halation/player.hpp"
#include "runtime/d3d11/device.hpp"
#include "tests/support/stage.hpp"

namespace halation::test {
namespace {

TEST_CASE("A player holds its device from attaching until detaching", "[direct3d]") {
  TestStage stage(ANY_BACKEND(Host::D3D11));
  const headless::Handles& handles = stage.gpu->handles();
  const bool is_d3d11 = stage.host() == Host::D3D11;
  auto* const device =
      static_cast<IUnknown*>(is_d3d11 ? handles.d3d11.device : handles.d3d12.device);
  const auto references = [&] {
    device->AddRef();
    return device->Release();
  };
  const ULONG usual = references();
  Player player(stage.cached_context());
  for (const bool abandons : {false, true}) {
    must(is_d3d11 ? player.attach(handles.d3d11) : player.attach(handles.d3d12));
    CHECK(references() > usual);
    abandons ? player.abandon() : player.detach();
    CHECK(references() == usual);
  }
}

}  // namespace
}  // namespace halation::test
