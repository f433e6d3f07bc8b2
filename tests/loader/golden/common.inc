#pragma parameter GAIN "Gain" 1.0 0.0 2.0 0.1
#pragma parameter MODE "Mode" 2 0 3 1
#pragma parameter UNUSED "Unused" 0 0 1
layout(std140, binding = 0) uniform UBO {
  mat4 MVP;
  vec4 OutputSize;
  float UNUSED;
  float GAIN;
};
layout(push_constant) uniform Push {
  vec4 SourceSize;
  uint FrameCount;
  float MODE;
} params;
