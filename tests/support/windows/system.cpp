#include "tests/support/system.hpp"

#include <malloc.h>

#include <clocale>

#include "core/os/windows/paths.hpp"
#include "tests/support/sandbox.hpp"

namespace halation::test {

// Under Wine, bash is Linux's own. Wine can start it but not wait for it, so a file says when it
// has ended.
int run_script(const std::string& folder) {
  const std::string status = folder + "/.status";
  os::remove_file(status);
  must(os::write_atomically(
      folder + "/.wrapper",
      fmt::format("LOCALAPPDATA='{}/xdg' bash .command < /dev/null > .out 2> .err\n"
                  "echo $? > .ending; mv .ending .status\n",
                  folder),
      false));
  std::wstring line = L"bash .wrapper";
  STARTUPINFOW startup{.cb = sizeof startup};
  PROCESS_INFORMATION process{};
  if (!CreateProcessW(os::to_wide(os::absolute_path(bash_path())).c_str(), line.data(), nullptr,
                      nullptr, FALSE, 0, nullptr, os::to_wide(folder).c_str(), &startup, &process))
    throw std::runtime_error("cannot start bash: " + os::describe_error(GetLastError()));
  // For a Linux program, Wine gives no process, and a stray value in place of the thread. Closing
  // that could close another thread's handle.
  if (process.hProcess != nullptr) {
    WaitForSingleObject(process.hProcess, INFINITE);
    CloseHandle(process.hThread);
    CloseHandle(process.hProcess);
  }
  while (true) {
    if (const auto text = os::native_files()->read(status)) return std::stoi(*text);
    Sleep(5);
  }
}

void set_user_cache_base(const std::string& folder) {
  SetEnvironmentVariableW(L"LOCALAPPDATA", os::to_wide(folder).c_str());
}

void set_environment(const char* name, const char* value) { _putenv_s(name, value); }

// MinGW's C++ library has no locale but "C", so only the C library's is set.
void set_decimal_comma(bool is_on, const std::string& /*folder*/) {
  std::setlocale(LC_ALL, is_on ? "German" : "C");
}

std::size_t heap_in_use() {
  std::size_t bytes = 0;
  for (_HEAPINFO block{}; _heapwalk(&block) == _HEAPOK;)
    bytes += block._useflag == _USEDENTRY ? block._size : 0;
  return bytes;
}

}  // namespace halation::test
