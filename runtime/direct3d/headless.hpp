// What the hosts for Direct3D 11 and 12 share.
#pragma once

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

inline DXGI_FORMAT host_format(Format format, bool is_bgra) {
  return is_bgra ? DXGI_FORMAT_B8G8R8A8_UNORM : runtime::direct3d::to_dxgi(format);
}

}  // namespace halation::headless
