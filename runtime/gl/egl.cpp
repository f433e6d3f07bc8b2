// A context from EGL, without a surface.
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <array>
#include <span>

#include "core/errors.hpp"
#include "core/os/find_function.hpp"
#include "runtime/gl/context.hpp"

namespace halation::headless {
namespace {

#ifdef __APPLE__
constexpr const char* kLibrary = "libEGL.dylib";
constexpr const char* kAdvice = "use the Vulkan backend";
#else
constexpr const char* kLibrary = "libEGL.so.1";
constexpr const char* kAdvice = "on Debian, install libegl1, libegl-mesa0 and libgl1-mesa-dri";
#endif

class EglContext final : public GlContext {
 public:
  ~EglContext() override {
    if (context_ == EGL_NO_CONTEXT) return;
    find<PFNEGLMAKECURRENTPROC>("eglMakeCurrent")(display_, EGL_NO_SURFACE, EGL_NO_SURFACE,
                                                  EGL_NO_CONTEXT);
    find<PFNEGLDESTROYCONTEXTPROC>("eglDestroyContext")(display_, context_);
    find<PFNEGLRELEASETHREADPROC>("eglReleaseThread")();
  }

  Result<> create(bool is_es, bool debug, std::uint32_t device) {
    get_proc_ = reinterpret_cast<PFNEGLGETPROCADDRESSPROC>(
        os::find_function(kLibrary, "eglGetProcAddress"));
    if (get_proc_ == nullptr) return error(Code::GpuError, "{} is missing; {}", kLibrary, kAdvice);
    std::vector<EGLDisplay> found = displays();
    // A single device is the default one.
    if (device > 0 && (found.size() <= 2 || device >= found.size())) return no_such_device(device);
    if (device > 0) found = {found[device]};
    for (EGLDisplay display : found) {
      if (try_display(display, is_es, debug)) return {};
    }
    return error(Code::GpuError, "EGL gives no context without a surface; {}", kAdvice);
  }

  void* find_function(const char* name) const override { return find<void*>(name); }

 private:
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

  bool try_display(EGLDisplay display, bool is_es, bool debug) {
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

  PFNEGLGETPROCADDRESSPROC get_proc_ = nullptr;
  EGLDisplay display_ = EGL_NO_DISPLAY;
  EGLContext context_ = EGL_NO_CONTEXT;
};

}  // namespace

Result<std::unique_ptr<GlContext>> GlContext::open(bool is_es, bool debug, std::uint32_t device) {
  auto context = std::make_unique<EglContext>();
  RETURN_IF_FAILED(context->create(is_es, debug, device));
  return std::unique_ptr<GlContext>(std::move(context));
}

}  // namespace halation::headless
