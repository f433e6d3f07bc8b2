#include "runtime/gl/program.hpp"

#include <algorithm>
#include <set>

#include "core/bytes.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "runtime/device/device_limits.hpp"

namespace halation::runtime::gl {
namespace {

bool is_linked(const Api& api, GLuint program) {
  GLint linked = GL_FALSE;
  api.GetProgramiv(program, GL_LINK_STATUS, &linked);
  return linked != GL_FALSE;
}

// Returns the first line of an info log that says "error", since warnings may come before it. If
// none does, as can happen with ANGLE, it returns the whole log.
std::string cause_in_log(PFNGLGETSHADERINFOLOGPROC get_log, GLuint object) {
  std::array<char, 4096> log{};
  get_log(object, log.size(), nullptr, log.data());
  std::string whole;
  for (const std::string_view line : split(log.data(), '\n')) {
    if (lower_ascii(line).find("error") != std::string::npos) return std::string(trim(line));
    whole.append(whole.empty() ? "" : " ").append(trim(line));
  }
  return whole.empty() ? "it gives no reason" : whole;
}

// Counts the varyings by their names, which `link_varyings` derives from their locations.
std::uint64_t count_varyings(std::string_view vertex_code) {
  constexpr std::string_view kPrefix = " hal_varying";
  std::set<std::string_view> names;
  for (auto at = vertex_code.find(kPrefix); at != std::string_view::npos;
       at = vertex_code.find(kPrefix, at + 1)) {
    const std::string_view rest = vertex_code.substr(at + kPrefix.size());
    names.emplace(rest.begin(), std::ranges::find_if_not(rest, is_digit));
  }
  return names.size();
}

Result<> check_requirements(const Api& api, const CompiledProgram<AnyTarget>& code) {
  const BindingMap bindings = code.bindings();
  const std::uint64_t components = 4 * count_varyings(code.vertex.code);
#define HALATION_LIMIT(name) #name, static_cast<std::uint64_t>(api.integer(name))
  const DeviceLimit needs[] = {
      {components, "varying components", HALATION_LIMIT(GL_MAX_VERTEX_OUTPUT_COMPONENTS)},
      {components, "varying components", HALATION_LIMIT(GL_MAX_FRAGMENT_INPUT_COMPONENTS)},
      {bindings.uniforms ? bindings.uniforms->size : 0, "bytes of uniforms",
       HALATION_LIMIT(GL_MAX_UNIFORM_BLOCK_SIZE)},
      {bindings.textures.size(), "textures", HALATION_LIMIT(GL_MAX_TEXTURE_IMAGE_UNITS)}};
#undef HALATION_LIMIT
  return check_device_limits(needs);
}

std::array<GLuint, 2> link_from_source(const Api& api, GLuint program,
                                       const CompiledProgram<AnyTarget>& code) {
  std::array<GLuint, 2> shaders{api.CreateShader(GL_VERTEX_SHADER),
                                api.CreateShader(GL_FRAGMENT_SHADER)};
  for (std::size_t i = 0; i < shaders.size(); ++i) {
    const char* text = (i == 0 ? code.vertex : code.fragment).code.c_str();
    api.ShaderSource(shaders[i], 1, &text, nullptr);
    api.CompileShader(shaders[i]);
    api.AttachShader(program, shaders[i]);
    api.DeleteShader(shaders[i]);  // It lives on while it is attached.
  }
  // GLSL 150 has no layout qualifier for these locations.
  for (const VertexInput& input : code.vertex.bindings.inputs)
    api.BindAttribLocation(program, input.location, input.code_name.c_str());
  api.LinkProgram(program);
  return shaders;
}

Result<> check_linked(const Api& api, GLuint program, const std::array<GLuint, 2>& shaders) {
  if (is_linked(api, program)) return {};
  const auto failed = std::ranges::find_if(shaders, [&](GLuint shader) {
    GLint compiled = GL_FALSE;
    api.GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    return compiled == GL_FALSE;
  });
  const std::string cause = failed != shaders.end() ? cause_in_log(api.GetShaderInfoLog, *failed)
                                                    : cause_in_log(api.GetProgramInfoLog, program);
  return error(Code::DriverRefused, "the OpenGL driver refuses the shader: {}", cause);
}

bool has_program_binaries(const Api& api) {
  return (api.is_at_least(41, 30) || api.has_extension("GL_ARB_get_program_binary")) &&
         api.ProgramBinary != nullptr && api.GetProgramBinary != nullptr &&
         api.ProgramParameteri != nullptr && api.integer(GL_NUM_PROGRAM_BINARY_FORMATS) > 0;
}

// A driver may reject its own binary at any time, which only counts as a cache miss.
bool link_from_binary(const Api& api, GLuint program, std::string_view stored) {
  ByteReader reader(stored);
  GLenum format = 0;
  reader(format);
  if (!reader.ok()) return false;
  api.ProgramBinary(program, format, reader.rest().data(),
                    static_cast<GLsizei>(reader.rest().size()));
  return is_linked(api, program);
}

std::string binary_of(const Api& api, GLuint program) {
  GLint length = 0;
  api.GetProgramiv(program, GL_PROGRAM_BINARY_LENGTH, &length);
  std::string binary(static_cast<std::size_t>(length), '\0');
  GLenum format = 0;
  api.GetProgramBinary(program, length, nullptr, &format, binary.data());
  return to_bytes(format) + binary;
}

void bind_slots(const Api& api, GLuint program, const BindingMap& bindings) {
  api.UseProgram(program);
  for (const auto* block : {&bindings.uniforms, &bindings.push_constants}) {
    const GLuint index =
        *block ? api.GetUniformBlockIndex(program, (*block)->code_name.c_str()) : GL_INVALID_INDEX;
    if (index != GL_INVALID_INDEX) api.UniformBlockBinding(program, index, (*block)->slot);
  }
  for (const TextureBinding& texture : bindings.textures) {
    api.Uniform1i(api.GetUniformLocation(program, texture.code_name.c_str()),
                  static_cast<GLint>(texture.slot));
  }
}

}  // namespace

std::string binary_identity(const Api& api) {
  if (!has_program_binaries(api)) return {};
  const auto text = [&](GLenum name) {
    return std::string_view(reinterpret_cast<const char*>(api.GetString(name)));
  };
  return to_bytes("gl", text(GL_VENDOR), text(GL_RENDERER), text(GL_VERSION));
}

Program::~Program() {
  if (name_ != 0 && api_.DeleteProgram != nullptr) api_.DeleteProgram(name_);
}

Program::Program(const Api& api, const PipelineRequest& request)
    : api_(api),
      bindings_(request.program.bindings()),
      outcome_(check_requirements(api, request.program)) {
  if (!outcome_) return;
  const CompiledProgram<AnyTarget>& code = request.program;
  name_ = api_.CreateProgram();
  if (link_from_binary(api_, name_, request.binary)) return;
  if (request.store_binary) {
    store_binary_ = request.store_binary;
    api_.ProgramParameteri(name_, GL_PROGRAM_BINARY_RETRIEVABLE_HINT, GL_TRUE);
  }
  shaders_ = link_from_source(api_, name_, code);
}

bool Program::is_compiling() const {
  if (!api_.compiles_in_parallel || is_finished_ || !outcome_) return false;
  GLint is_complete = GL_TRUE;
  api_.GetProgramiv(name_, GL_COMPLETION_STATUS_KHR, &is_complete);
  return is_complete == GL_FALSE;
}

const Result<>& Program::finish() {
  if (is_finished_ || !outcome_) return outcome_;
  outcome_ = check_linked(api_, name_, shaders_);
  if (!outcome_) return outcome_;
  if (store_binary_) store_binary_(binary_of(api_, name_));
  bind_slots(api_, name_, bindings_);
  is_finished_ = true;
  return outcome_;
}

}  // namespace halation::runtime::gl
