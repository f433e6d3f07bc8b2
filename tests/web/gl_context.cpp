// In a browser, the headless host's context is the page's.
#include "runtime/gl/context.hpp"

namespace halation::headless {
namespace {

using GetProcAddress = void* (*)(void* user, const char* name);
GetProcAddress get_proc_address = nullptr;

class WebGlContext final : public GlContext {
 public:
  void* find_function(const char* name) const override { return get_proc_address(nullptr, name); }
};

}  // namespace

/// The page calls this before `main`.
extern "C" void use_web_gl(GetProcAddress function) { get_proc_address = function; }

Result<std::unique_ptr<GlContext>> GlContext::open(bool /*is_es*/, bool /*debug*/,
                                                   std::uint32_t /*device*/) {
  return std::unique_ptr<GlContext>(std::make_unique<WebGlContext>());
}

}  // namespace halation::headless
