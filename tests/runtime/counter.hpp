#pragma once

#include "tests/support/sandbox.hpp"

namespace halation::test {

/// Red counts up by STEP each frame; green is the last input's blue; blue is the texture's.
inline const Shader kCounter{
    .main =
        "FragColor = vec4(texture(PassFeedback0, uv).r + STEP / 255.0, texture(OriginalHistory1, "
        "uv).b, texture(Lut, vec2(0.5)).b, 1);",
    .members = "float STEP;",
    .declarations =
        "layout(binding = 2) uniform sampler2D PassFeedback0; layout(binding = 3) uniform "
        "sampler2D OriginalHistory1; layout(binding = 4) uniform sampler2D Lut;",
    .header = "#pragma parameter STEP \"\" 1 0 99"};
inline constexpr std::string_view kCounterKeys = "textures = Lut\nLut = lut.png\n";

}  // namespace halation::test
