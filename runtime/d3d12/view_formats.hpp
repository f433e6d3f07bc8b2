// The formats in which Direct3D 12 lets a texture be viewed.
#pragma once

#include <dxgiformat.h>

namespace halation::runtime::d3d12 {

bool is_typeless(DXGI_FORMAT format);

/// Returns whether a view may have this format. `can_cast_typed` is the device's
/// CastingFullyTypedFormatSupported.
bool can_cast(DXGI_FORMAT texture, DXGI_FORMAT view, bool can_cast_typed);

/// Returns whether `view` is the sRGB form of `texture`. Every device lets a swap chain's buffer be
/// drawn to through such a view.
bool is_srgb_form(DXGI_FORMAT texture, DXGI_FORMAT view);

}  // namespace halation::runtime::d3d12
