// How std140 lays out the plain types that a uniform block may hold.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace halation::glsl {

struct Std140Layout {
  std::uint32_t size;
  std::uint32_t alignment;
};

/// Returns the layout of the GLSL type called `type`, or nothing if it is not one of these.
constexpr std::optional<Std140Layout> std140_layout(std::string_view type) {
  if (type == "float" || type == "int" || type == "uint") return {{4, 4}};
  if (type == "vec2") return {{8, 8}};
  if (type == "vec3") return {{12, 16}};
  if (type == "vec4") return {{16, 16}};
  if (type == "mat4") return {{64, 16}};
  return std::nullopt;
}

}  // namespace halation::glsl
