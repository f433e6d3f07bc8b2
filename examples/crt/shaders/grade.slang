#version 450
// Calms flickering sprites with the last frame, grades the colour, and goes to linear light.
#include "common.inc"

layout(set = 0, binding = 2) uniform sampler2D OriginalHistory1;
layout(set = 0, binding = 3) uniform sampler2D ColorTable;

// The table is a row of 16 squares, one for each level of blue.
vec3 look_up(vec3 color) {
  const float kLevels = 16.0;
  vec3 cell = color * (kLevels - 1.0);
  float square = min(floor(cell.b), kLevels - 2.0);
  vec2 at = (vec2(square * kLevels, 0.0) + cell.rg + 0.5) / vec2(kLevels * kLevels, kLevels);
  vec3 below = texture(ColorTable, at).rgb;
  vec3 above = texture(ColorTable, at + vec2(1.0 / kLevels, 0.0)).rgb;
  return mix(below, above, cell.b - square);
}

void main() {
  vec3 color = mix(texture(Source, uv).rgb, texture(OriginalHistory1, uv).rgb, params.FLICKER);
  color = mix(color, look_up(color), params.GRADE);
  FragColor = vec4(pow(color, vec3(2.4)), 1.0);
}
