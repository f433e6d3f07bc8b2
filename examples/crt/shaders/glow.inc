// One direction of a wide Gaussian blur.
#include "common.inc"

void main() {
  vec3 sum = vec3(0.0);
  float total = 0.0;
  for (int tap = -6; tap <= 6; ++tap) {
    float weight = exp(-float(tap * tap) / 14.0);
    sum += weight * texture(Source, uv + DIRECTION * 1.5 * float(tap) * params.SourceSize.zw).rgb;
    total += weight;
  }
  FragColor = vec4(sum / total, 1.0);
}
