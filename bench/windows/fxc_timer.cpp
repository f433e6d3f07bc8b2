// Stands in for d3dcompiler_47.dll. It passes each call on to the DLL that REAL_FXC names, and
// prints the call's processor time.
#include <d3dcompiler.h>

#include <cstdio>
#include <cstdlib>

namespace {

double thread_seconds() {
  FILETIME unused;
  FILETIME kernel;
  FILETIME user;
  GetThreadTimes(GetCurrentThread(), &unused, &unused, &kernel, &user);
  const auto seconds = [](FILETIME time) {
    return (time.dwHighDateTime * 4294967296.0 + time.dwLowDateTime) / 1e7;
  };
  return seconds(kernel) + seconds(user);
}

}  // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): Windows' header names them.
extern "C" HRESULT WINAPI D3DCompile(const void* code, SIZE_T size, const char* name,
                                     const D3D_SHADER_MACRO* macros, ID3DInclude* includer,
                                     const char* entry, const char* profile, UINT flags,
                                     UINT effect_flags, ID3DBlob** bytecode, ID3DBlob** messages) {
  static const auto real = reinterpret_cast<pD3DCompile>(reinterpret_cast<void (*)()>(
      GetProcAddress(LoadLibraryA(std::getenv("REAL_FXC")), "D3DCompile")));
  const double start = thread_seconds();
  const HRESULT status = real(code, size, name, macros, includer, entry, profile, flags,
                              effect_flags, bytecode, messages);
  const bool is_quick = (flags & D3DCOMPILE_SKIP_OPTIMIZATION) != 0;
  std::fprintf(stderr, "fxc %s %.3f\n",
               FAILED(status) ? "failed"
               : is_quick     ? "quick"
                              : "optimised",
               thread_seconds() - start);
  return status;
}
