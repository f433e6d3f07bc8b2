// OpenGL and OpenGL ES through EGL, without a surface.
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <span>

#include "cli/headless/gpu.hpp"
#include "core/os/os.hpp"
#include "runtime/gl/api.hpp"

namespace halation::headless {
namespace {

class EglGpu final : public Gpu {
 public:
  explicit EglGpu(Api api) : Gpu(api) {}
  ~EglGpu() override {
    if (context_ == EGL_NO_CONTEXT) return;
    objects_.reset();
    find<PFNEGLMAKECURRENTPROC>("eglMakeCurrent")(display_, EGL_NO_SURFACE, EGL_NO_SURFACE,
                                                  EGL_NO_CONTEXT);
    find<PFNEGLDESTROYCONTEXTPROC>("eglDestroyContext")(display_, context_);
  }

  Result<> open(const GpuOptions& options) {
    debug_messages_ = options.debug_messages;
    get_proc_ = reinterpret_cast<PFNEGLGETPROCADDRESSPROC>(
        os::find_function("libEGL.so.1", "eglGetProcAddress"));
    if (get_proc_ == nullptr)
      return error(Code::GpuError, "libEGL.so.1 is missing; install libegl1 and libgl1-mesa-dri");
    for (EGLDisplay display : displays()) {
      if (try_display(display, debug_messages_ != nullptr)) break;
    }
    if (context_ == EGL_NO_CONTEXT)
      return error(
          Code::GpuError,
          "EGL gives no context without a surface; install libegl-mesa0 and libgl1-mesa-dri");
    handles_.gl.get_proc_address = [get = get_proc_](const char* name) {
      return reinterpret_cast<void*>(get(name));
    };
    ASSIGN_OR_RETURN(gl_, runtime::gl::Api::load(handles_.gl));
    target_ = gl_.highest_target();
    name_ = fmt::format("{} ({})", name_of(kApis, api_),
                        reinterpret_cast<const char*>(gl_.GetString(GL_RENDERER)));
    if (debug_messages_ != nullptr) {
      gl_.Enable(GL_DEBUG_OUTPUT);
      gl_.Enable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
      find<PFNGLDEBUGMESSAGECALLBACKPROC>("glDebugMessageCallback")(on_debug_message, this);
    }
    objects_ = {{gl_.GenTextures, gl_.DeleteTextures},
                {gl_.GenTextures, gl_.DeleteTextures},
                {gl_.GenFramebuffers, gl_.DeleteFramebuffers}};
    return {};
  }

  Result<> set_input(const Image& image) override { return upload(objects_->input, image); }

  Result<> set_output(Size size, std::uint8_t fill) override {
    output_size_ = size;
    RETURN_IF_FAILED(
        upload(objects_->output,
               {size, std::vector<std::uint8_t>(std::size_t{size.width} * size.height * 4, fill)}));
    gl_.BindFramebuffer(GL_FRAMEBUFFER, objects_->framebuffer);
    gl_.FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, objects_->output,
                             0);
    return {};
  }

  Result<> submit(const std::function<Result<>(const Targets&)>& record) override {
    return record({.gl = {objects_->input, objects_->framebuffer, objects_->output}});
  }

  void wait() override { find<PFNGLFINISHPROC>("glFinish")(); }

  Result<Image> read_output() override {
    Image image{output_size_, std::vector<std::uint8_t>(std::size_t{output_size_.width} *
                                                        output_size_.height * 4)};
    gl_.BindFramebuffer(GL_READ_FRAMEBUFFER, objects_->framebuffer);
    find<PFNGLREADPIXELSPROC>("glReadPixels")(0, 0, static_cast<GLsizei>(output_size_.width),
                                              static_cast<GLsizei>(output_size_.height), GL_RGBA,
                                              GL_UNSIGNED_BYTE, image.pixels.data());
    if (const GLenum code = find<PFNGLGETERRORPROC>("glGetError")(); code != GL_NO_ERROR)
      return error(Code::GpuError, "OpenGL reports error {:#x}", code);
    return image;
  }

 private:
  struct Objects {
    runtime::gl::Object input;
    runtime::gl::Object output;
    runtime::gl::Object framebuffer;
  };

  template <class Function>
  Function find(const char* name) const {
    return reinterpret_cast<Function>(get_proc_(name));
  }

  // Mesa's surfaceless platform picks the best driver by itself; other vendors list devices.
  std::vector<EGLDisplay> displays() const {
    const auto get_display = find<PFNEGLGETPLATFORMDISPLAYEXTPROC>("eglGetPlatformDisplayEXT");
    const auto list_devices = find<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT");
    if (get_display == nullptr) return {};
    std::vector<EGLDisplay> found{get_display(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr)};
    std::array<EGLDeviceEXT, 8> devices{};
    EGLint count = 0;
    if (list_devices != nullptr) list_devices(devices.size(), devices.data(), &count);
    for (EGLDeviceEXT device : std::span(devices).first(static_cast<std::size_t>(count)))
      found.push_back(get_display(EGL_PLATFORM_DEVICE_EXT, device, nullptr));
    return found;
  }

  bool try_display(EGLDisplay display, bool debug) {
    const bool is_es = api_ == Api::Gles;
    if (display == EGL_NO_DISPLAY ||
        find<PFNEGLINITIALIZEPROC>("eglInitialize")(display, nullptr, nullptr) == EGL_FALSE ||
        find<PFNEGLBINDAPIPROC>("eglBindAPI")(is_es ? EGL_OPENGL_ES_API : EGL_OPENGL_API) ==
            EGL_FALSE) {
      return false;
    }
    const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION,
                                 3,
                                 EGL_CONTEXT_MINOR_VERSION,
                                 is_es ? 0 : 2,
                                 EGL_CONTEXT_OPENGL_DEBUG,
                                 debug ? 1 : 0,
                                 EGL_NONE};
    display_ = display;
    context_ = find<PFNEGLCREATECONTEXTPROC>("eglCreateContext")(display, EGL_NO_CONFIG_KHR,
                                                                 EGL_NO_CONTEXT, attributes);
    return context_ != EGL_NO_CONTEXT &&
           find<PFNEGLMAKECURRENTPROC>("eglMakeCurrent")(display, EGL_NO_SURFACE, EGL_NO_SURFACE,
                                                         context_) == EGL_TRUE;
  }

  Result<> upload(GLuint texture, const Image& image) const {
    if (std::max(image.size.width, image.size.height) >
        static_cast<std::uint32_t>(gl_.integer(GL_MAX_TEXTURE_SIZE))) {
      return error(Code::Limit, "{}x{} passes the device's limit of {} a side", image.size.width,
                   image.size.height, gl_.integer(GL_MAX_TEXTURE_SIZE));
    }
    gl_.BindTexture(GL_TEXTURE_2D, texture);
    gl_.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
    gl_.TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, static_cast<GLsizei>(image.size.width),
                   static_cast<GLsizei>(image.size.height), 0, GL_RGBA, GL_UNSIGNED_BYTE,
                   image.pixels.data());
    return {};
  }

  static void APIENTRY on_debug_message(GLenum /*source*/, GLenum /*type*/, GLuint /*id*/,
                                        GLenum severity, GLsizei /*length*/, const GLchar* message,
                                        const void* self) {
    if (severity != GL_DEBUG_SEVERITY_NOTIFICATION)
      static_cast<EglGpu*>(const_cast<void*>(self))->debug_messages_->emplace_back(message);
  }

  PFNEGLGETPROCADDRESSPROC get_proc_ = nullptr;
  EGLDisplay display_ = EGL_NO_DISPLAY;
  EGLContext context_ = EGL_NO_CONTEXT;
  runtime::gl::Api gl_;
  std::optional<Objects> objects_;
  Size output_size_;
};

}  // namespace

Result<std::unique_ptr<Gpu>> open_egl(Api api, const GpuOptions& options) {
  auto gpu = std::make_unique<EglGpu>(api);
  RETURN_IF_FAILED(gpu->open(options));
  return std::unique_ptr<Gpu>(std::move(gpu));
}

}  // namespace halation::headless
