#include "core/os/find_function.hpp"

#include <dlfcn.h>

namespace halation::os {

void* find_function(const char* library, const char* name) {
  void* handle = ::dlopen(library, RTLD_NOW | RTLD_LOCAL);
  return handle != nullptr ? ::dlsym(handle, name) : nullptr;
}

}  // namespace halation::os
