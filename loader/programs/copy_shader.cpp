#include "loader/programs/copy_shader.hpp"

namespace halation::loader {
namespace {

constexpr std::string_view kCopySource = R"(#version 450
layout(std140, binding = 0) uniform UBO { mat4 MVP; };
#pragma stage vertex
layout(location = 0) in vec4 Position;
layout(location = 1) in vec2 TexCoord;
layout(location = 0) out vec2 uv;
void main() {
  gl_Position = MVP * Position;
  uv = TexCoord;
}
#pragma stage fragment
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 FragColor;
layout(binding = 1) uniform sampler2D Source;
void main() { FragColor = texture(Source, uv); }
)";

class BuiltInFile final : public FileSystem {
 public:
  explicit BuiltInFile(std::string_view text) : text_(text) {}

  FileStatus status(const std::string& /*path*/) const override {
    return {FileKind::Regular, text_.size()};
  }
  Result<std::string> read(const std::string& /*path*/) const override {
    return std::string(text_);
  }

 private:
  std::string_view text_;
};

}  // namespace

Digest copy_shader_digest() { return Digest::of(kCopySource); }

std::shared_ptr<const FileSystem> built_in_file(std::string_view text) {
  return std::make_shared<BuiltInFile>(text);
}

std::shared_ptr<const FileSystem> copy_shader_files() { return built_in_file(kCopySource); }

}  // namespace halation::loader
