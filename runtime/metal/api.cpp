#include "runtime/metal/api.hpp"

#include "core/os/find_function.hpp"

namespace halation::runtime::metal {
namespace {

#ifdef __APPLE__
constexpr const char* kRuntime = "/usr/lib/libobjc.A.dylib";
constexpr const char* kFramework = "/System/Library/Frameworks/Metal.framework/Metal";
#else
// Only a build with the tests has this backend elsewhere. They supply this library.
constexpr const char* kRuntime = "libmetal_imitation.so";
constexpr const char* kFramework = kRuntime;
#endif

template <class Function>
bool find_in_runtime(Function& function, const char* name) {
  function = reinterpret_cast<Function>(os::find_function(kRuntime, name));
  return function != nullptr;
}

}  // namespace

void* find_metal_function(const char* name) { return os::find_function(kFramework, name); }

Result<Api> Api::load() {
  Api api;
  // Loading the framework also registers its classes, and those of Foundation.
  const bool is_found = find_metal_function("MTLCreateSystemDefaultDevice") != nullptr &&
                        find_in_runtime(api.send, "objc_msgSend") &&
                        find_in_runtime(api.register_selector, "sel_registerName") &&
                        find_in_runtime(api.find_class, "objc_getClass") &&
                        find_in_runtime(api.objc_retain, "objc_retain") &&
                        find_in_runtime(api.objc_release, "objc_release") &&
                        find_in_runtime(api.push_pool, "objc_autoreleasePoolPush") &&
                        find_in_runtime(api.pop_pool, "objc_autoreleasePoolPop");
  if (!is_found) return error(Code::Unsupported, "this system has no Metal");
  // This class came in the same release as MSL 2.3, and as the newest of our selectors.
  if (api.find_class("MTLBinaryArchiveDescriptor") == nullptr)
    return error(Code::GpuError, "the Metal backend needs macOS 11 or iOS 14");
#define HALATION_LOAD(name, owner, selector, ...) api.name = api.method<__VA_ARGS__>(selector);
  HALATION_METAL_METHODS(HALATION_LOAD)
#undef HALATION_LOAD
  return api;
}

std::string Api::text(Id string) const {
  const char* characters = text_of(string);
  return characters != nullptr ? characters : "";
}

}  // namespace halation::runtime::metal
