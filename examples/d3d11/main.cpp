// example_d3d11 PRESET: shows colour bars through a preset, in a window that can be resized.
#include <d3d11.h>
#include <wrl/client.h>

#include <cstdio>
#include <halation/player.hpp>
#include <stdexcept>

using Microsoft::WRL::ComPtr;

namespace {

constexpr halation::Size kGameSize{256, 224};

void check(HRESULT status) {
  if (FAILED(status)) throw std::runtime_error("a call to Direct3D failed\n");
}

void check(const halation::Result<>& result) {
  if (!result) throw std::runtime_error(to_string(result.error()));
}

LRESULT CALLBACK on_message(HWND window, UINT message, WPARAM first, LPARAM second) {
  if (message == WM_DESTROY) PostQuitMessage(0);
  return DefWindowProcW(window, message, first, second);
}

HWND open_window() {
  const WNDCLASSW kind{.lpfnWndProc = on_message, .lpszClassName = L"Halation"};
  RegisterClassW(&kind);
  return CreateWindowW(kind.lpszClassName, L"Halation on Direct3D 11",
                       WS_OVERLAPPEDWINDOW | WS_VISIBLE, 0, 0, 640, 480, nullptr, nullptr, nullptr,
                       nullptr);
}

bool handle_messages() {
  for (MSG message; PeekMessageW(&message, nullptr, 0, 0, PM_REMOVE); DispatchMessageW(&message)) {
    if (message.message == WM_QUIT) return false;
  }
  return true;
}

// An emulator would write its game's picture to this texture once a frame.
ComPtr<ID3D11ShaderResourceView> make_bars(ID3D11Device* device) {
  std::vector<std::uint32_t> pixels(std::size_t{kGameSize.width} * kGameSize.height);
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    const std::size_t bar = i % kGameSize.width * 8 / kGameSize.width;
    pixels[i] =
        0xff000000 | (bar & 1 ? 0xff : 0) | (bar & 2 ? 0xff00 : 0) | (bar & 4 ? 0xff0000 : 0);
  }
  const D3D11_TEXTURE2D_DESC description{
      kGameSize.width,     kGameSize.height,          1, 1, DXGI_FORMAT_R8G8B8A8_UNORM, {1, 0},
      D3D11_USAGE_DEFAULT, D3D11_BIND_SHADER_RESOURCE};
  const D3D11_SUBRESOURCE_DATA data{pixels.data(), 4 * kGameSize.width};
  ComPtr<ID3D11Texture2D> texture;
  ComPtr<ID3D11ShaderResourceView> view;
  check(device->CreateTexture2D(&description, &data, &texture));
  check(device->CreateShaderResourceView(texture.Get(), nullptr, &view));
  return view;
}

void play(const char* preset) {
  const DXGI_SWAP_CHAIN_DESC description{.BufferDesc = {.Format = DXGI_FORMAT_R8G8B8A8_UNORM},
                                         .SampleDesc = {1, 0},
                                         .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
                                         .BufferCount = 1,
                                         .OutputWindow = open_window(),
                                         .Windowed = TRUE};
  ComPtr<IDXGISwapChain> swap_chain;
  ComPtr<ID3D11Device> device;
  check(D3D11CreateDeviceAndSwapChain(nullptr, D3D_DRIVER_TYPE_HARDWARE, nullptr, 0, nullptr, 0,
                                      D3D11_SDK_VERSION, &description, &swap_chain, &device,
                                      nullptr, nullptr));
  const ComPtr<ID3D11ShaderResourceView> game = make_bars(device.Get());

  halation::Player player{halation::Context()};
  check(player.attach(halation::D3D11Device{device.Get()}));
  player.load(preset);

  halation::Frame frame{.input_size = kGameSize, .original_aspect = 4.0F / 3, .clear_output = true};
  for (; handle_messages(); ++frame.frame_count) {
    RECT client{};
    GetClientRect(description.OutputWindow, &client);
    const halation::Size size{std::max<UINT>(client.right, 1), std::max<UINT>(client.bottom, 1)};
    if (size != frame.output_size)
      check(swap_chain->ResizeBuffers(0, size.width, size.height, DXGI_FORMAT_UNKNOWN, 0));
    ComPtr<ID3D11Texture2D> buffer;
    ComPtr<ID3D11RenderTargetView> output;
    check(swap_chain->GetBuffer(0, IID_PPV_ARGS(&buffer)));
    check(device->CreateRenderTargetView(buffer.Get(), nullptr, &output));

    frame.output_size = size;
    frame.viewport = halation::fit_viewport(frame);
    check(player.draw(frame, halation::D3D11Targets{.input = game.Get(), .output = output.Get()}));
    if (const auto failure = player.status().error) check(*failure);
    check(swap_chain->Present(1, 0));
  }
}

}  // namespace

int main(int count, char** words) {
  try {
    if (count != 2) throw std::runtime_error("Usage: example_d3d11 PRESET\n");
    play(words[1]);
    return 0;
  } catch (const std::exception& failure) {
    std::fputs(failure.what(), stderr);
    return 1;
  }
}
