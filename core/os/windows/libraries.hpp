// Loads other people's DLLs, and calls into them.
#pragma once

#include <functional>

#include "core/os/windows/win32.hpp"
#include "halation/result.hpp"

namespace halation::os {

/// Loads a DLL, which then stays loaded, and returns its function `name`. Returns null if either is
/// missing. The working folder is never searched, since it may be a downloaded shader pack.
template <class Function>
Function function_in(const wchar_t* library, const char* name, DWORD more_places = 0) {
  HMODULE module = LoadLibraryExW(library, nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS | more_places);
  if (module == nullptr) return nullptr;
  return reinterpret_cast<Function>(reinterpret_cast<void (*)()>(GetProcAddress(module, name)));
}

/// Runs `body` on a thread with a deep stack, and waits for it. If `is_cancelled` returns true
/// first, this fails with `cancelled`, and the thread goes on alone. `body` must not throw.
Result<> run_until_cancelled(std::function<void()> body, const std::function<bool()>& is_cancelled);

}  // namespace halation::os
