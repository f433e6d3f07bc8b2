// What the hosts for Direct3D 11 and 12 share.
#pragma once

#include <cstring>

#include "core/os/windows/libraries.hpp"
#include "core/os/windows/win32.hpp"
#include "runtime/device/headless.hpp"
#include "runtime/direct3d/api.hpp"

// This needs the definitions that api.hpp makes before it includes Windows' headers.
#include <dxgi.h>

namespace halation::headless {

using runtime::direct3d::check;
using runtime::direct3d::ComPtr;

struct Adapter {
  static Result<Adapter> find(std::uint32_t index) {
    const auto create =
        os::function_in<HRESULT(WINAPI*)(REFIID, void**)>(L"dxgi.dll", "CreateDXGIFactory1");
    if (create == nullptr) return error(Code::GpuError, "dxgi.dll cannot be loaded");
    // Wine unloads Vulkan with its last factory, even while a Direct3D 12 device still calls
    // Vulkan. So this factory is never released.
    static IDXGIFactory1* const factory = [&] {
      IDXGIFactory1* made = nullptr;
      return SUCCEEDED(create(IID_PPV_ARGS(&made))) ? made : nullptr;
    }();
    if (factory == nullptr) return error(Code::GpuError, "the adapters cannot be listed");
    ComPtr<IDXGIAdapter> adapter;
    DXGI_ADAPTER_DESC description{};
    if (FAILED(factory->EnumAdapters(index, &adapter)) || FAILED(adapter->GetDesc(&description)))
      return no_such_device(index);
    return Adapter{adapter, os::from_wide(description.Description)};
  }

  ComPtr<IDXGIAdapter> handle;
  std::string name;
};

/// The order in which a host keeps its input's and its output's channels.
struct PixelOrder {
  DXGI_FORMAT format(Format wanted = Format::R8G8B8A8_UNORM) const {
    return is_bgra && wanted == Format::R8G8B8A8_UNORM ? DXGI_FORMAT_B8G8R8A8_UNORM
                                                       : runtime::direct3d::to_dxgi(wanted);
  }

  /// Converts from RGBA to this order, or back.
  Pixels swapped(Pixels pixels) const {
    if (format(pixels.format) == DXGI_FORMAT_B8G8R8A8_UNORM) swap_red_and_blue(pixels.bytes);
    return pixels;
  }

  /// Returns the picture in mapped memory whose rows are `pitch` bytes apart.
  Pixels read(const void* rows, std::size_t pitch, Size size, Format wanted) const {
    Pixels pixels = filled(size, wanted);
    const std::size_t row_bytes = pixels.bytes.size() / size.height;
    for (std::size_t row = 0; row < size.height; ++row)
      std::memcpy(&pixels.bytes[row * row_bytes], static_cast<const char*>(rows) + row * pitch,
                  row_bytes);
    return swapped(std::move(pixels));
  }

  bool is_bgra = false;
};

}  // namespace halation::headless
