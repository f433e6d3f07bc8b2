#version 450
// Phosphors light at once and fade slowly, green the slowest.
#include "common.inc"

layout(set = 0, binding = 2) uniform sampler2D PhosphorFeedback;

void main() {
  vec3 fading = texture(PhosphorFeedback, uv).rgb * params.PERSISTENCE * vec3(0.8, 1.0, 0.6);
  FragColor = vec4(max(texture(Source, uv).rgb, fading), 1.0);
}
