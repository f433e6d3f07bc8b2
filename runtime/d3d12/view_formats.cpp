#include "runtime/d3d12/view_formats.hpp"

#include <algorithm>

namespace halation::runtime::d3d12 {
namespace {

// DXGI lists each family's typeless format first, except for the two that it added for BGR.
DXGI_FORMAT family_of(DXGI_FORMAT format) {
  constexpr DXGI_FORMAT kFirsts[] = {DXGI_FORMAT_UNKNOWN,
                                     DXGI_FORMAT_R32G32B32A32_TYPELESS,
                                     DXGI_FORMAT_R32G32B32_TYPELESS,
                                     DXGI_FORMAT_R16G16B16A16_TYPELESS,
                                     DXGI_FORMAT_R32G32_TYPELESS,
                                     DXGI_FORMAT_R32G8X24_TYPELESS,
                                     DXGI_FORMAT_R10G10B10A2_TYPELESS,
                                     DXGI_FORMAT_R11G11B10_FLOAT,
                                     DXGI_FORMAT_R8G8B8A8_TYPELESS,
                                     DXGI_FORMAT_R16G16_TYPELESS,
                                     DXGI_FORMAT_R32_TYPELESS,
                                     DXGI_FORMAT_R24G8_TYPELESS,
                                     DXGI_FORMAT_R8G8_TYPELESS,
                                     DXGI_FORMAT_R16_TYPELESS,
                                     DXGI_FORMAT_R8_TYPELESS};
  if (format == DXGI_FORMAT_B8G8R8A8_UNORM || format == DXGI_FORMAT_B8G8R8A8_UNORM_SRGB)
    return DXGI_FORMAT_B8G8R8A8_TYPELESS;
  if (format == DXGI_FORMAT_B8G8R8X8_UNORM || format == DXGI_FORMAT_B8G8R8X8_UNORM_SRGB)
    return DXGI_FORMAT_B8G8R8X8_TYPELESS;
  if (format <= DXGI_FORMAT_UNKNOWN || format >= DXGI_FORMAT_A8_UNORM) return format;
  return std::ranges::upper_bound(kFirsts, format)[-1];
}

enum class Number { Float, Unorm, Snorm, Other };

// Only families with several typed formats matter here.
Number number_in(DXGI_FORMAT format) {
  switch (format) {
    case DXGI_FORMAT_R32G32B32A32_FLOAT:
    case DXGI_FORMAT_R32G32B32_FLOAT:
    case DXGI_FORMAT_R32G32_FLOAT:
    case DXGI_FORMAT_R32_FLOAT:
    case DXGI_FORMAT_D32_FLOAT:
    case DXGI_FORMAT_R16G16B16A16_FLOAT:
    case DXGI_FORMAT_R16G16_FLOAT:
    case DXGI_FORMAT_R16_FLOAT: return Number::Float;
    case DXGI_FORMAT_R16G16B16A16_UNORM:
    case DXGI_FORMAT_R16G16_UNORM:
    case DXGI_FORMAT_R16_UNORM:
    case DXGI_FORMAT_D16_UNORM:
    case DXGI_FORMAT_R8G8B8A8_UNORM:
    case DXGI_FORMAT_R8G8B8A8_UNORM_SRGB:
    case DXGI_FORMAT_R8G8_UNORM:
    case DXGI_FORMAT_R8_UNORM: return Number::Unorm;
    case DXGI_FORMAT_R16G16B16A16_SNORM:
    case DXGI_FORMAT_R16G16_SNORM:
    case DXGI_FORMAT_R16_SNORM:
    case DXGI_FORMAT_R8G8B8A8_SNORM:
    case DXGI_FORMAT_R8G8_SNORM:
    case DXGI_FORMAT_R8_SNORM: return Number::Snorm;
    default: return Number::Other;
  }
}

}  // namespace

bool is_typeless(DXGI_FORMAT format) {
  return format == DXGI_FORMAT_B8G8R8A8_TYPELESS || format == DXGI_FORMAT_B8G8R8X8_TYPELESS ||
         (format < DXGI_FORMAT_A8_UNORM && format != DXGI_FORMAT_R11G11B10_FLOAT &&
          family_of(format) == format);
}

// These rules are from "D3D12 Relaxed Format Casting Rules", in Microsoft's DirectX-Specs.
bool can_cast(DXGI_FORMAT texture, DXGI_FORMAT view, bool can_cast_typed) {
  if (family_of(view) != family_of(texture)) return false;
  if (view == texture || is_typeless(texture)) return true;
  const Number from = number_in(texture);
  const Number to = number_in(view);
  const bool involves_float = from == Number::Float || to == Number::Float;
  const bool involves_other = from == Number::Other || to == Number::Other;
  return can_cast_typed && (from == to || (involves_other && !involves_float));
}

bool is_srgb_form(DXGI_FORMAT texture, DXGI_FORMAT view) {
  return (texture == DXGI_FORMAT_R8G8B8A8_UNORM && view == DXGI_FORMAT_R8G8B8A8_UNORM_SRGB) ||
         (texture == DXGI_FORMAT_B8G8R8A8_UNORM && view == DXGI_FORMAT_B8G8R8A8_UNORM_SRGB);
}

}  // namespace halation::runtime::d3d12
