#include "core/os/find_function.hpp"

#include "core/os/windows/libraries.hpp"
#include "core/os/windows/paths.hpp"

namespace halation::os {

void* find_function(const char* library, const char* name) {
  return function_in<void*>(to_wide(library).c_str(), name);
}

}  // namespace halation::os
