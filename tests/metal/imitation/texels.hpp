// Pixel formats, by the numbers that Apple's documentation gives them.
#pragma once

#include <array>
#include <cstdint>

#include "../library/invocation.hpp"
#include "runtime.hpp"

namespace imitation {

struct PixelFormat {
  enum Kind { Unorm, Srgb, Float, Uint, Sint };

  /// Throws for a number that is no format.
  static const PixelFormat& numbered(UInt number);

  UInt bytes() const { return (bits[0] + bits[1] + bits[2] + bits[3]) / 8; }
  bool is_integer() const { return kind == Uint || kind == Sint; }
  /// Returns the scalar type that a shader must use for it.
  std::string scalar() const { return kind == Uint ? "uint" : kind == Sint ? "int" : "float"; }

  void encode(const Value& texel, std::uint8_t* to) const;
  Value decode(const std::uint8_t* from) const;
  /// Returns what a texture of this format keeps of `texel`.
  Value stored(const Value& texel) const;

  UInt number;
  Kind kind;
  std::array<unsigned, 4> bits;
  bool is_bgra = false;
};

}  // namespace imitation
