#version 450
// Draws the scanlines on a curved tube, behind a grille, and adds the glow (Source).
#include "common.inc"

layout(set = 0, binding = 2) uniform sampler2D Phosphor;

vec2 bend(vec2 flat_uv) {
  vec2 centred = flat_uv * 2.0 - 1.0;
  return centred * (1.0 + params.CURVATURE * centred.yx * centred.yx) * 0.51 + 0.5;
}

// A brighter beam is a wider one.
vec3 beam(vec2 texel, float line) {
  float x = floor(texel.x - 0.5) + 0.5 + smoothstep(0.1, 0.9, fract(texel.x - 0.5));
  vec3 color = textureLod(Phosphor, vec2(x, line) * params.SourceSize.zw, 0.0).rgb;
  vec3 width = mix(vec3(0.20), vec3(0.34), sqrt(color));
  vec3 distance = (texel.y - line) / width;
  return color * exp(-0.5 * distance * distance) * 0.4 / width;
}

vec3 grille(float column) {
  vec3 stripe = vec3(equal(ivec3(int(column) % 3), ivec3(0, 1, 2)));
  return mix(vec3(1.0), stripe * 2.6, params.GRILLE);
}

// 1 on the glass, fading to 0 at its rounded edge.
float glass(vec2 at) {
  vec2 corner = max(abs(at - 0.5) - 0.475, 0.0);
  return 1.0 - smoothstep(0.021, 0.025, length(corner));
}

void main() {
  vec2 at = bend(uv);
  vec2 texel = at * params.SourceSize.xy;
  float line = floor(texel.y - 0.5) + 0.5;
  vec3 light = (beam(texel, line) + beam(texel, line + 1.0)) * grille(uv.x * params.OutputSize.x);
  light += params.GLOW * texture(Source, at).rgb * vec3(1.0, 0.85, 0.75);
  light *= glass(at) * (1.0 - 0.5 * dot(at - 0.5, at - 0.5));
  FragColor = vec4(pow(light, vec3(1.0 / 2.2)), 1.0);
}
