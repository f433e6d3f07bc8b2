// A context from WGL, which needs a window. The window is never shown.
#include <windows.h>

#include "core/errors.hpp"
#include "core/os/find_function.hpp"
#include "runtime/gl/context.hpp"

// opengl32.dll is loaded only when it is needed, since that starts the graphics driver.
#define WGL(name) reinterpret_cast<decltype(&wgl##name)>(os::find_function(kLibrary, "wgl" #name))

namespace halation::headless {
namespace {

constexpr const char* kLibrary = "opengl32.dll";

// These are from WGL_ARB_create_context and WGL_EXT_create_context_es2_profile.
using CreateContextAttribs = HGLRC(WINAPI*)(HDC, HGLRC, const int*);
constexpr int kMajorVersion = 0x2091;
constexpr int kMinorVersion = 0x2092;
constexpr int kFlags = 0x2094;
constexpr int kProfileMask = 0x9126;
constexpr int kDebugFlag = 1;
constexpr int kCoreProfile = 1;
constexpr int kEsProfile = 4;

class WglContext final : public GlContext {
 public:
  ~WglContext() override {
    switch_to(nullptr);
    if (device_ != nullptr) ReleaseDC(window_, device_);
    if (window_ != nullptr) DestroyWindow(window_);
  }

  Result<> create(bool is_es, bool debug) {
    if (WGL(CreateContext) == nullptr) return error(Code::GpuError, "{} is missing", kLibrary);
    window_ = CreateWindowExW(0, L"STATIC", L"", WS_POPUP, 0, 0, 1, 1, nullptr, nullptr, nullptr,
                              nullptr);
    if (window_ == nullptr) return error(Code::GpuError, "Windows gives no window for OpenGL");
    device_ = GetDC(window_);
    const PIXELFORMATDESCRIPTOR format{.nSize = sizeof format,
                                       .nVersion = 1,
                                       .dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL,
                                       .iPixelType = PFD_TYPE_RGBA,
                                       .cColorBits = 24};
    // Only a context of the old kind can give the function that makes one of the new.
    if (SetPixelFormat(device_, ChoosePixelFormat(device_, &format), &format) &&
        switch_to(WGL(CreateContext)(device_))) {
      const auto create_new =
          reinterpret_cast<CreateContextAttribs>(find_function("wglCreateContextAttribsARB"));
      const int attributes[] = {kMajorVersion,
                                3,
                                kMinorVersion,
                                is_es ? 0 : 2,
                                kFlags,
                                debug ? kDebugFlag : 0,
                                kProfileMask,
                                is_es ? kEsProfile : kCoreProfile,
                                0};
      if (create_new != nullptr && switch_to(create_new(device_, nullptr, attributes))) return {};
    }
    return error(Code::GpuError, "WGL gives no context of {}; install the GPU's own driver",
                 is_es ? "OpenGL ES 3.0" : "OpenGL 3.2");
  }

  // The driver gives only the functions that came after OpenGL 1.1, and may fail with -1 to 3.
  void* find_function(const char* name) const override {
    void* const function = reinterpret_cast<void*>(WGL(GetProcAddress)(name));
    const auto number = reinterpret_cast<std::intptr_t>(function);
    return number < -1 || number > 3 ? function : os::find_function(kLibrary, name);
  }

 private:
  // Deletes the present context, and makes `next` current.
  bool switch_to(HGLRC next) {
    if (context_ != nullptr) WGL(DeleteContext)(context_);
    context_ = next;
    return next != nullptr && WGL(MakeCurrent)(device_, next);
  }

  HWND window_ = nullptr;
  HDC device_ = nullptr;
  HGLRC context_ = nullptr;
};

}  // namespace

Result<std::unique_ptr<GlContext>> GlContext::open(bool is_es, bool debug, std::uint32_t device) {
  if (device > 0) return no_such_device(device);
  auto context = std::make_unique<WglContext>();
  RETURN_IF_FAILED(context->create(is_es, debug));
  return std::unique_ptr<GlContext>(std::move(context));
}

}  // namespace halation::headless
