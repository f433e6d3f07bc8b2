#include "runtime/gl/api.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "presets/formats.hpp"

namespace halation::runtime::gl {
namespace {

// These are in the order of kFormats.
constexpr PixelFormat kPixelFormats[] = {
    {GL_R8, GL_RED, GL_UNSIGNED_BYTE},
    {GL_R8UI, GL_RED_INTEGER, GL_UNSIGNED_BYTE},
    {GL_R8I, GL_RED_INTEGER, GL_BYTE},
    {GL_RG8, GL_RG, GL_UNSIGNED_BYTE},
    {GL_RG8UI, GL_RG_INTEGER, GL_UNSIGNED_BYTE},
    {GL_RG8I, GL_RG_INTEGER, GL_BYTE},
    {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
    {GL_RGBA8UI, GL_RGBA_INTEGER, GL_UNSIGNED_BYTE},
    {GL_RGBA8I, GL_RGBA_INTEGER, GL_BYTE},
    {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE},
    {GL_RGB10_A2, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV},
    {GL_RGB10_A2UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT_2_10_10_10_REV},
    {GL_R16UI, GL_RED_INTEGER, GL_UNSIGNED_SHORT},
    {GL_R16I, GL_RED_INTEGER, GL_SHORT},
    {GL_R16F, GL_RED, GL_HALF_FLOAT},
    {GL_RG16UI, GL_RG_INTEGER, GL_UNSIGNED_SHORT},
    {GL_RG16I, GL_RG_INTEGER, GL_SHORT},
    {GL_RG16F, GL_RG, GL_HALF_FLOAT},
    {GL_RGBA16UI, GL_RGBA_INTEGER, GL_UNSIGNED_SHORT},
    {GL_RGBA16I, GL_RGBA_INTEGER, GL_SHORT},
    {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT},
    {GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT},
    {GL_R32I, GL_RED_INTEGER, GL_INT},
    {GL_R32F, GL_RED, GL_FLOAT},
    {GL_RG32UI, GL_RG_INTEGER, GL_UNSIGNED_INT},
    {GL_RG32I, GL_RG_INTEGER, GL_INT},
    {GL_RG32F, GL_RG, GL_FLOAT},
    {GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT},
    {GL_RGBA32I, GL_RGBA_INTEGER, GL_INT},
    {GL_RGBA32F, GL_RGBA, GL_FLOAT},
};
static_assert(std::size(kPixelFormats) == std::size(presets::kFormats));

void set_rect(PFNGLVIEWPORTPROC set, Rect rect) {
  set(rect.x, rect.y, static_cast<GLsizei>(rect.size.width),
      static_cast<GLsizei>(rect.size.height));
}

// Returns whether the driver answers a query that it is free to refuse.
bool is_answered(const Api& api, const auto& query) {
  std::array<GLint, 2> answer{-1, -1};
  query(answer.data());
  // A refusal raised a GL error. We caused it, so we clear it.
  if (answer[0] == -1) api.GetError();
  return answer[0] != -1;
}

// A loader may give an address for any name, so only versions and extensions can be trusted.
void drop_missing_state(Api& api, const GlDevice& host) {
  if (api.is_es && api.has_extension("GL_EXT_clip_control")) {
    api.ClipControl =
        reinterpret_cast<PFNGLCLIPCONTROLPROC>(host.get_proc_address("glClipControlEXT"));
  } else if (api.is_es || (api.version < 45 && !api.has_extension("GL_ARB_clip_control"))) {
    api.ClipControl = nullptr;
  }
  if (!api.is_at_least(40, 30) && !api.has_extension("GL_ARB_transform_feedback2"))
    api.PauseTransformFeedback = api.ResumeTransformFeedback = nullptr;
  if (!api.is_at_least(30, 32)) {
    api.Enablei = api.Disablei = nullptr;
    api.ColorMaski = nullptr;
  }
  if (api.is_es || !is_answered(api, [&](GLint* out) { api.GetIntegerv(GL_POLYGON_MODE, out); }))
    api.PolygonMode = nullptr;
}

void load_timers(Api& api, const GlDevice& host) {
  api.has_timers =
      api.has_extension(api.is_es ? "GL_EXT_disjoint_timer_query" : "GL_ARB_timer_query");
  api.has_query_buffers = api.has_extension("GL_ARB_query_buffer_object");
  if (api.is_es && api.has_timers) {
    api.QueryCounter =
        reinterpret_cast<PFNGLQUERYCOUNTERPROC>(host.get_proc_address("glQueryCounterEXT"));
    api.GetQueryObjectui64v = reinterpret_cast<PFNGLGETQUERYOBJECTUI64VPROC>(
        host.get_proc_address("glGetQueryObjectui64vEXT"));
  }
  // A driver may have the extension, and give its timestamps no bits.
  GLint bits = 0;
  if (api.has_timers && api.GetQueryiv != nullptr && api.GetQueryObjectui64v != nullptr)
    api.GetQueryiv(GL_TIMESTAMP, GL_QUERY_COUNTER_BITS, &bits);
  if (bits == 0) api.QueryCounter = nullptr;
}

void load_labels(Api& api, const GlDevice& host) {
  if (!api.is_at_least(43, 32) && !api.has_extension("GL_KHR_debug")) return;
  // A debug context starts with its output on. A debugger that is attached adds the extension.
  if (api.IsEnabled(GL_DEBUG_OUTPUT) == GL_FALSE && !api.has_extension("GL_EXT_debug_tool")) return;
  const auto load = [&]<class Function>(Function& function, const std::string& name) {
    const char* suffix = api.is_at_least(0, 32) ? "" : "KHR";
    function = reinterpret_cast<Function>(host.get_proc_address((name + suffix).c_str()));
    return function != nullptr;
  };
  if (load(api.PushDebugGroup, "glPushDebugGroup") && load(api.PopDebugGroup, "glPopDebugGroup"))
    load(api.ObjectLabel, "glObjectLabel");
}

}  // namespace

PixelFormat to_gl(Format format) { return kPixelFormats[static_cast<std::size_t>(format) - 1]; }

Result<Api> Api::load(const GlDevice& host) {
  if (!host.get_proc_address)
    return error(Code::BadArgument, "an OpenGL chain needs a function that finds OpenGL's");
  Api api;
  const char* missing = nullptr;
  bool is_required = true;
  const auto load = [&]<class Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(host.get_proc_address(name));
    if (function == nullptr && is_required) missing = name;
  };
#define HALATION_LOAD(name) load(api.name, "gl" #name);
  HALATION_GL_FUNCTIONS(HALATION_LOAD)
  is_required = false;
  HALATION_GL_OPTIONAL_FUNCTIONS(HALATION_LOAD)
#undef HALATION_LOAD
  if (missing != nullptr)
    return error(Code::GpuError, "OpenGL has no {}; 3.2 or ES 3.0 is needed", missing);

  const auto* text = reinterpret_cast<const char*>(api.GetString(GL_VERSION));
  if (text == nullptr) return error(Code::GpuError, "no OpenGL context is current on this thread");
  std::string_view rest = text;
  api.is_es = consume(rest, "OpenGL ES ");
  if (rest.size() >= 3) api.version = (rest[0] - '0') * 10 + (rest[2] - '0');
  if (!api.is_at_least(32, 30) ||
      (!api.is_at_least(33, 30) && !api.has_extension("GL_ARB_sampler_objects"))) {
    return error(Code::GpuError,
                 "the context is '{}'; OpenGL 3.2 with sampler objects, or ES 3.0, is needed",
                 text);
  }
  api.compiles_in_parallel = api.has_extension("GL_KHR_parallel_shader_compile") ||
                             api.has_extension("GL_ARB_parallel_shader_compile");
  api.has_border_clamp = api.is_at_least(0, 32) ||
                         api.has_extension("GL_OES_texture_border_clamp") ||
                         api.has_extension("GL_EXT_texture_border_clamp");
  const auto* renderer = reinterpret_cast<const char*>(api.GetString(GL_RENDERER));
  api.is_webgl = fmt::format("{} {}", text, renderer).find("WebGL") != std::string::npos;
  api.is_compatibility_profile = !api.is_es && (api.integer(GL_CONTEXT_PROFILE_MASK) &
                                                GL_CONTEXT_COMPATIBILITY_PROFILE_BIT) != 0;
  api.has_srgb_switch = !api.is_es || api.has_extension("GL_EXT_sRGB_write_control");
  api.has_indexed_bindings = api.has_direct_access() && is_answered(api, [&](GLint* out) {
                               api.GetIntegeri_v(GL_SAMPLER_BINDING, 0, out);
                             });
  drop_missing_state(api, host);
  load_timers(api, host);
  load_labels(api, host);
  return api;
}

void Api::set_switch(GLenum name, bool is_on) const {
  if (name == GL_BLEND && Enablei != nullptr) return (is_on ? Enablei : Disablei)(name, 0);
  (is_on ? Enable : Disable)(name);
}

void Api::set_color_mask(bool red, bool green, bool blue, bool alpha) const {
  if (ColorMaski != nullptr) return ColorMaski(0, red, green, blue, alpha);
  ColorMask(red, green, blue, alpha);
}

void Api::set_viewport(Rect rect) const { set_rect(Viewport, rect); }

void Api::set_scissor(Rect rect) const { set_rect(Scissor, rect); }

GLint Api::integer(GLenum name) const {
  GLint value = 0;
  GetIntegerv(name, &value);
  return value;
}

bool Api::has_extension(std::string_view name) const {
  const auto count = static_cast<GLuint>(integer(GL_NUM_EXTENSIONS));
  for (GLuint i = 0; i < count; ++i) {
    if (name == reinterpret_cast<const char*>(GetStringi(GL_EXTENSIONS, i))) return true;
  }
  return false;
}

AnyTarget Api::highest_target() const {
  if (is_es) return Glsl{std::min(version, 32) * 10, true};
  return Glsl{version == 32 ? 150 : std::min(version, 46) * 10};
}

bool Api::takes(AnyTarget target) const {
  const AnyTarget highest = highest_target();
  return target.language == highest.language && target.version <= highest.version;
}

DeviceTraits Api::traits() const {
  std::array<GLint, 2> viewport{};
  GetIntegerv(GL_MAX_VIEWPORT_DIMS, viewport.data());
  DeviceTraits traits{
      .largest_side = static_cast<std::uint32_t>(
          std::min({integer(GL_MAX_TEXTURE_SIZE), viewport[0], viewport[1]})),
      .uniform_alignment = static_cast<std::uint32_t>(integer(GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT)),
      .no_border_clamp = !has_border_clamp,
      .no_layer_views = true};
  if (!is_at_least(33, 30)) traits.unrenderable_formats.push_back(Format::A2B10G10R10_UINT_PACK32);
  if (!is_es) return traits;
  const bool draws_floats = version >= 32 || has_extension("GL_EXT_color_buffer_float");
  const bool draws_halves = draws_floats || has_extension("GL_EXT_color_buffer_half_float");
  const bool filters_floats = has_extension("GL_OES_texture_float_linear");
  for (const auto& format : presets::kFormats) {
    const GLenum type = to_gl(format.value).type;
    if ((type == GL_FLOAT && !draws_floats) || (type == GL_HALF_FLOAT && !draws_halves))
      traits.unrenderable_formats.push_back(format.value);
    if (type == GL_FLOAT && !filters_floats) traits.unfilterable_formats.push_back(format.value);
  }
  return traits;
}

}  // namespace halation::runtime::gl
