#pragma once

#include <cstdlib>

#include "core/images/codec.hpp"
#include "tests/cli/with_example.hpp"

namespace halation::test {

/// A sandbox with a picture "in.png", whose two pixels have a red of 100 and of 200.
struct Rendering : WithExample {
  Rendering() { write("in.png", Image{{2, 1}, {100, 0, 0, 255, 200, 0, 0, 255}}); }

  CommandResult render(const std::string& arguments) const {
    return run("timeout 100 halation render p.slangp " + arguments);
  }
  std::string rendered(const std::string& arguments) const {
    return output_of("timeout 100 halation render p.slangp " + arguments);
  }
  Image picture(std::string_view name) const { return must(decode_image(read(name))); }
  int red_of(std::string_view name) const { return picture(name).pixels.front(); }
};

/// Its output is the mean of its input and of its own last output.
inline const Shader kFeedbackMean{
    .main = "FragColor = (texture(Source, uv) + texture(PassFeedback0, uv)) / 2.0;",
    .declarations = "layout(binding = 2) uniform sampler2D PassFeedback0;"};

/// Its output is the mean of its input and of the input before.
inline const Shader kHistoryMean{
    .main = "FragColor = (texture(Source, uv) + texture(OriginalHistory1, uv)) / 2.0;",
    .declarations = "layout(binding = 2) uniform sampler2D OriginalHistory1;"};

/// Returns the backend that HALATION_TEST_BACKEND names, or else all the others.
inline std::vector<std::string> command_backends() {
  if (const char* name = std::getenv("HALATION_TEST_BACKEND")) return {name};
  return {"vulkan", "gl", "gles"};
}

}  // namespace halation::test
