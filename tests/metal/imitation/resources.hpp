// Devices, buffers, textures and samplers.
#pragma once

#include <vector>

#include "texels.hpp"

namespace imitation {

struct Device : Body {
  bool filters_floats = false;  ///< Only some GPUs filter floats of 32 bits.
};

struct Buffer : Body {
  std::vector<std::uint8_t> bytes;
  bool is_private = false;
};

/// One level of one slice.
struct Surface {
  /// Gives it content that no test expects, as Metal may wherever content is undefined.
  void spoil(const PixelFormat& format);
  Value& at(int x, int y) {
    return texels[static_cast<UInt>(y) * static_cast<UInt>(width) + static_cast<UInt>(x)];
  }

  int width;
  int height;
  std::vector<Value> texels{};
};

struct Texture : Body {
  enum Type : UInt { Flat = 2, Array = 3 };
  enum Usage : UInt { Unknown = 0, ShaderRead = 1, RenderTarget = 4, PixelFormatView = 16 };

  bool allows(Usage use) const { return usage == Unknown || (usage & use) != 0; }
  Surface& surface(UInt slice, UInt level) const;

  const PixelFormat* format = nullptr;
  UInt type = Flat;
  UInt usage = Unknown;
  bool is_filterable = false;
  std::vector<std::vector<std::shared_ptr<Surface>>>
      slices;  ///< A view shares its parent's surfaces.
};

struct SamplerSettings {
  enum Filter : UInt { Nearest, Linear };
  enum MipFilter : UInt { NotMipmapped, MipNearest, MipLinear };
  enum Address : UInt { ClampToEdge, MirrorClampToEdge, Repeat, MirrorRepeat, ClampToZero };

  UInt min_filter = Nearest;
  UInt mag_filter = Nearest;
  UInt mip_filter = NotMipmapped;
  UInt address[2] = {ClampToEdge, ClampToEdge};
};

struct Sampler : Body, SamplerSettings {};

}  // namespace imitation
