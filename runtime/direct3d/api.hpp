// What Direct3D 11 and 12 have in common: COM, result codes and DXGI's formats.
#pragma once

// Without this, MinGW calls methods that return a struct with the wrong convention.
#define WIDL_EXPLICIT_AGGREGATE_RETURNS

#include <d3dcommon.h>
#include <dxgiformat.h>
#include <wrl/client.h>

#include <algorithm>
#include <array>
#include <functional>
#include <limits>
#include <utility>

#include "loader/programs/bytecode.hpp"
#include "runtime/device/backend.hpp"
#include "runtime/device/host_images.hpp"
#include "runtime/graph/formats.hpp"

namespace halation::runtime::direct3d {

using Microsoft::WRL::ComPtr;

/// Turns a failure into an error that says what could not be done, such as "create a texture".
Result<> check(HRESULT status, const char* action);

/// Does the same for creating a shader or a pipeline, where the shader may be at fault.
Result<> check_shader(HRESULT status);

/// Returns the host's object as an `Interface`, or null if it is null or of another kind.
template <class Interface>
ComPtr<Interface> query(void* object) {
  ComPtr<Interface> found;
  if (object != nullptr) static_cast<IUnknown*>(object)->QueryInterface(IID_PPV_ARGS(&found));
  return found;
}

DXGI_FORMAT to_dxgi(Format format);

/// Returns whether RenderDoc or PIX has put itself into this process.
bool is_debugger_attached();

/// Names an object of either API. The key is WKPDID_D3DDebugObjectName, which only a library
/// defines.
template <class Object>
void set_label(const ComPtr<Object>& object, const std::string& label) {
  constexpr GUID kName{
      0x429b8c22, 0x9188, 0x4b0c, {0x87, 0x42, 0xac, 0xb0, 0xbf, 0x85, 0xc2, 0x00}};
  object->SetPrivateData(kName, static_cast<UINT>(label.size()), label.data());
}

/// A label as both APIs' events take it. A long one is cut short, so that a frame allocates
/// nothing.
using EventLabel = std::array<wchar_t, 256>;
EventLabel event_label(const std::string& label);

/// An image in another format than the plan's is a copy of the host's, which may not be renderable.
inline bool is_drawn_to(const PlannedImage& image, DXGI_FORMAT format) {
  return image.levels > 1 ||
         (image.role == PlannedImage::Role::Target && format == to_dxgi(image.format));
}

/// Returns the traits of either API. `support_of` gives a format's D3D11_FORMAT_SUPPORT bits, which
/// have the same values in Direct3D 12.
DeviceTraits traits_of(std::uint32_t largest_side,
                       const std::function<UINT(DXGI_FORMAT)>& support_of);

/// Fails unless a program uses the registers that the backends bind. A pack may hold any numbers.
Result<> check_bindings(const BindingMap& bindings);

/// Returns the format of a new image. Direct3D copies only between formats of one family, so the
/// copy of the input's layer has the input's format.
inline DXGI_FORMAT format_of(const ImageRequest& request) {
  return request.host_format != 0 ? static_cast<DXGI_FORMAT>(request.host_format)
                                  : to_dxgi(request.description.format);
}

/// Returns HLSL and DXBC up to a shader model, highest first, with HLSL before DXBC.
std::vector<AnyTarget> targets_up_to(int shader_model);

inline RECT to_rect(Rect rect) {
  return {rect.x, rect.y, rect.x + static_cast<LONG>(rect.size.width),
          rect.y + static_cast<LONG>(rect.size.height)};
}

template <class Viewport>
Viewport to_viewport(Rect rect) {
  return {static_cast<float>(rect.x),
          static_cast<float>(rect.y),
          static_cast<float>(rect.size.width),
          static_cast<float>(rect.size.height),
          0,
          1};
}

template <class Box>
Box to_box(Rect rect) {
  const auto x = static_cast<UINT>(rect.x);
  const auto y = static_cast<UINT>(rect.y);
  return {x, y, 0, x + rect.size.width, y + rect.size.height, 1};
}

/// Fills either API's description of a sampler. Their filters and address modes have the same
/// values.
template <class Description>
Description describe_sampler(Sampler sampler) {
  constexpr int kLinearLevels = 0x01;
  constexpr int kLinearTexels = 0x14;
  constexpr int kNeverCompares = 1;
  const int mode = sampler.wrap == Wrap::Repeat           ? 1
                   : sampler.wrap == Wrap::MirroredRepeat ? 2
                   : sampler.wrap == Wrap::ClampToEdge    ? 3
                                                          : 4;
  Description made{};
  made.Filter =
      static_cast<decltype(made.Filter)>((sampler.linear ? kLinearTexels : 0) |
                                         (sampler.mip == MipFilter::Linear ? kLinearLevels : 0));
  made.AddressU = made.AddressV = made.AddressW = static_cast<decltype(made.AddressU)>(mode);
  made.ComparisonFunc = static_cast<decltype(made.ComparisonFunc)>(kNeverCompares);
  made.MaxAnisotropy = 1;
  made.MaxLOD = sampler.mip == MipFilter::Off ? 0 : std::numeric_limits<float>::max();
  return made;
}

/// Describes kQuadVertices to either API.
template <class Element>
constexpr std::array<Element, 2> kVertexLayout{
    Element{"TEXCOORD", 0, DXGI_FORMAT_R32G32_FLOAT, 0, 0},
    Element{"TEXCOORD", 1, DXGI_FORMAT_R32G32_FLOAT, 0, 2 * sizeof(float)}};
inline constexpr UINT kVertexBytes = 4 * sizeof(float);

/// The quad is chosen by a buffer offset, so that gl_VertexIndex counts from 0.
inline UINT offset_of(Quad quad) { return quad == Quad::Unit ? 0 : 4 * kVertexBytes; }

/// Returns the colour that a step clears to.
inline std::array<float, 4> black_of(const Step& step) {
  return {0, 0, 0, step.clears_opaque ? 1.0F : 0.0F};
}

/// Both APIs have the same bits in a write mask.
inline constexpr UINT8 kRedGreenAndBlue = 0x7;

}  // namespace halation::runtime::direct3d
