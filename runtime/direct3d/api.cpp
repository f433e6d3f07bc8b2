#include "runtime/direct3d/api.hpp"

#include <d3d11.h>

#include "presets/formats.hpp"
#include "runtime/device/device_limits.hpp"
#include "targets/languages.hpp"

namespace halation::runtime::direct3d {
namespace {

// The rows are in the order of presets::kFormats.
constexpr DXGI_FORMAT kDxgiFormats[] = {
    DXGI_FORMAT_R8_UNORM,
    DXGI_FORMAT_R8_UINT,
    DXGI_FORMAT_R8_SINT,
    DXGI_FORMAT_R8G8_UNORM,
    DXGI_FORMAT_R8G8_UINT,
    DXGI_FORMAT_R8G8_SINT,
    DXGI_FORMAT_R8G8B8A8_UNORM,
    DXGI_FORMAT_R8G8B8A8_UINT,
    DXGI_FORMAT_R8G8B8A8_SINT,
    DXGI_FORMAT_R8G8B8A8_UNORM_SRGB,
    DXGI_FORMAT_R10G10B10A2_UNORM,
    DXGI_FORMAT_R10G10B10A2_UINT,
    DXGI_FORMAT_R16_UINT,
    DXGI_FORMAT_R16_SINT,
    DXGI_FORMAT_R16_FLOAT,
    DXGI_FORMAT_R16G16_UINT,
    DXGI_FORMAT_R16G16_SINT,
    DXGI_FORMAT_R16G16_FLOAT,
    DXGI_FORMAT_R16G16B16A16_UINT,
    DXGI_FORMAT_R16G16B16A16_SINT,
    DXGI_FORMAT_R16G16B16A16_FLOAT,
    DXGI_FORMAT_R32_UINT,
    DXGI_FORMAT_R32_SINT,
    DXGI_FORMAT_R32_FLOAT,
    DXGI_FORMAT_R32G32_UINT,
    DXGI_FORMAT_R32G32_SINT,
    DXGI_FORMAT_R32G32_FLOAT,
    DXGI_FORMAT_R32G32B32A32_UINT,
    DXGI_FORMAT_R32G32B32A32_SINT,
    DXGI_FORMAT_R32G32B32A32_FLOAT,
};
static_assert(std::size(kDxgiFormats) == std::size(presets::kFormats));

}  // namespace

Result<> check(HRESULT status, const char* action) {
  if (SUCCEEDED(status)) return {};
  if (status == E_OUTOFMEMORY)
    return error(Code::OutOfMemory, "Direct3D has no memory to {}", action);
  const bool is_lost = status == DXGI_ERROR_DEVICE_REMOVED || status == DXGI_ERROR_DEVICE_RESET ||
                       status == DXGI_ERROR_DEVICE_HUNG;
  return error(Code::GpuError, "Direct3D cannot {}{} (status {:#x})", action,
               is_lost ? ", since the device was lost" : "", static_cast<std::uint32_t>(status));
}

Result<> check_shader(HRESULT status) {
  if (status != E_INVALIDARG && status != E_FAIL) return check(status, "create a shader");
  return error(Code::DriverRefused, "Direct3D refuses the shader (status {:#x})",
               static_cast<std::uint32_t>(status));
}

bool is_debugger_attached() {
  return GetModuleHandleW(L"renderdoc.dll") != nullptr ||
         GetModuleHandleW(L"WinPixGpuCapturer.dll") != nullptr;
}

EventLabel event_label(const std::string& label) {
  EventLabel wide{};
  const int room = static_cast<int>(wide.size()) - 1;
  MultiByteToWideChar(CP_UTF8, 0, label.data(), std::min(static_cast<int>(label.size()), room),
                      wide.data(), room);
  return wide;
}

DXGI_FORMAT to_dxgi(Format format) {
  return kDxgiFormats[&presets::info_of(format) - presets::kFormats];
}

DeviceTraits traits_of(std::uint32_t largest_side,
                       const std::function<UINT(DXGI_FORMAT)>& support_of) {
  DeviceTraits traits{.largest_side = largest_side,
                      .clip_y_is_up = true,
                      .no_layer_views = true,
                      .no_mipmap_generation = true};
  for (const presets::FormatInfo& format : presets::kFormats) {
    const UINT support = support_of(to_dxgi(format.value));
    if ((support & D3D11_FORMAT_SUPPORT_RENDER_TARGET) == 0)
      traits.unrenderable_formats.push_back(format.value);
    if ((support & D3D11_FORMAT_SUPPORT_SHADER_SAMPLE) == 0)
      traits.unfilterable_formats.push_back(format.value);
  }
  return traits;
}

Result<> check_bindings(const BindingMap& bindings) {
  constexpr std::uint32_t kLargestBuffer = 4096 * 16;
  if ((bindings.uniforms && bindings.uniforms->slot != 0) ||
      (bindings.push_constants && bindings.push_constants->slot != 1) ||
      std::ranges::any_of(bindings.textures, [](const TextureBinding& each) {
        return each.sampler_slot != each.slot;
      })) {
    return error(Code::BadBinding,
                 "the program does not use the registers that Halation's HLSL does");
  }
  const DeviceLimit limits[] = {{bindings.uniforms ? bindings.uniforms->size : 0,
                                 "bytes of uniforms", "largest constant buffer", kLargestBuffer}};
  return check_device_limits(limits);
}

std::vector<AnyTarget> targets_up_to(int shader_model) {
  std::vector<AnyTarget> runnable;
  for (const int version : targets::info_of(Language::Dxbc).versions) {
    if (version <= shader_model) runnable.insert(runnable.begin(), {Hlsl{version}, Dxbc{version}});
  }
  return runnable;
}

}  // namespace halation::runtime::direct3d
