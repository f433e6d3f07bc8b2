// The arrays are BGRA, since Direct3D cannot copy from that into the RGBA that a plan asks for.
#include "tests/support/array_input.hpp"

#include "runtime/d3d11/device.hpp"
#include "runtime/d3d12/device.hpp"
#include "runtime/direct3d/headless.hpp"
#include "tests/support/sandbox.hpp"

namespace halation::test {
namespace {

using headless::check;
using headless::ComPtr;

constexpr DXGI_FORMAT kBgra = DXGI_FORMAT_B8G8R8A8_UNORM;

Image layer_of(const Array& array, std::size_t layer) {
  const std::size_t bytes = array.pixels.size() / array.layers;
  const auto* first = &array.pixels[layer * bytes];
  Image layer_pixels{array.size, {first, first + bytes}};
  for (std::size_t i = 0; i < bytes; i += 4)
    std::swap(layer_pixels.pixels[i], layer_pixels.pixels[i + 2]);
  return layer_pixels;
}

}  // namespace

Result<> submit_on_d3d11(headless::Gpu& gpu, const Array& array, const Draw& draw) {
  const auto device = must(runtime::d3d11::Device::of(gpu.handles().d3d11));
  std::vector<Image> layers(array.layers);
  std::vector<D3D11_SUBRESOURCE_DATA> data(array.layers);
  for (std::size_t i = 0; i < array.layers; ++i) {
    layers[i] = layer_of(array, i);
    data[i] = {layers[i].pixels.data(), 4 * array.size.width};
  }
  const D3D11_TEXTURE2D_DESC description{
      array.size.width,    array.size.height,         1, array.layers, kBgra, {1, 0},
      D3D11_USAGE_DEFAULT, D3D11_BIND_SHADER_RESOURCE};
  ComPtr<ID3D11Texture2D> texture;
  ComPtr<ID3D11ShaderResourceView> view;
  must(check(device->CreateTexture2D(&description, data.data(), &texture), "create an array"));
  must(check(device->CreateShaderResourceView(texture.Get(), nullptr, &view), "create a view"));
  return gpu.submit([&](headless::Targets targets) {
    targets.d3d11.input = view.Get();
    return draw(targets);
  });
}

Result<> submit_on_d3d12(headless::Gpu& gpu, const Array& array, const Draw& draw) {
  using namespace runtime::d3d12;
  const auto device = must(Device::of(gpu.handles().d3d12));
  const auto texture =
      must(device.make_texture(array.size, static_cast<UINT16>(array.layers), 1, kBgra,
                               D3D12_RESOURCE_FLAG_NONE, D3D12_RESOURCE_STATE_COPY_DEST));
  std::vector<Device::Image> layers;
  const headless::WaitOnExit wait(gpu);
  return gpu.submit([&](headless::Targets targets) {
    auto& commands = *static_cast<ID3D12GraphicsCommandList*>(targets.d3d12.command_list);
    for (UINT i = 0; i < array.layers; ++i) {
      const Image pixels = layer_of(array, i);
      const auto& layer = layers.emplace_back(
          must(device.make_image({PlannedImage::Role::Texture, array.size}, kBgra, &pixels)));
      const auto to = place_in_texture(texture.Get(), i);
      const auto from = place_in_buffer(layer.upload.Get(), layer.footprint);
      commands.CopyTextureRegion(&to, 0, 0, 0, &from, nullptr);
      transition(commands, texture.Get(), i, D3D12_RESOURCE_STATE_COPY_DEST, kReadable);
    }
    targets.d3d12.input = texture.Get();
    return draw(targets);
  });
}

}  // namespace halation::test
