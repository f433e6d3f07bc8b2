#include "tests/support/system.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <sys/wait.h>
#ifdef __APPLE__
#include <malloc/malloc.h>
#else
#include <malloc.h>
#endif

#include <cstdlib>
#include <locale>
#include <stdexcept>

#include "tests/support/places.hpp"

namespace halation::test {

// The data folders are hidden for their caches, so Vulkan must find its drivers by the other list.
int run_script(const std::string& folder) {
  const int status =
      std::system(fmt::format("cd '{0}' && XDG_CACHE_HOME='{0}/xdg' XDG_DATA_DIRS=/nonexistent "
                              "XDG_CONFIG_DIRS=/etc/xdg:/usr/share '{1}' .command > .out 2> .err",
                              folder, bash_path())
                      .c_str());
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

void set_user_cache_base(const std::string& folder) {
  ::setenv("XDG_CACHE_HOME", folder.c_str(), 1);
}

void set_environment(const char* name, const char* value) { ::setenv(name, value, 1); }

void set_decimal_comma(bool is_on, const std::string& folder) {
  // Debian installs no locale but the user's own.
  if (is_on && !kOnApple &&
      std::system(fmt::format("localedef -i de_DE -f ISO-8859-1 '{}/de_DE'", folder).c_str()) != 0)
    throw std::runtime_error("localedef cannot make the locale de_DE");
  ::setenv("LOCPATH", folder.c_str(), 1);
  std::locale::global(std::locale(is_on ? "de_DE" : "C"));
  ::unsetenv("LOCPATH");
}

std::size_t heap_in_use() {
  // A sanitizer has a heap of its own.
  if (void* ask = ::dlsym(RTLD_DEFAULT, "__sanitizer_get_current_allocated_bytes"))
    return reinterpret_cast<std::size_t (*)()>(ask)();
#ifdef __APPLE__
  return ::mstats().bytes_used;
#else
  return ::mallinfo2().uordblks + ::mallinfo2().hblkhd;
#endif
}

}  // namespace halation::test
