#include <fcntl.h>
#include <io.h>

#include <cstdio>
#include <memory>

#include "cli/os/os.hpp"
#include "core/os/windows/libraries.hpp"

// This header needs windows.h before it.
#include <shellapi.h>

namespace halation::os {

Console::Console() : shells_code_page_(GetConsoleOutputCP()) {
  SetConsoleOutputCP(CP_UTF8);
  // Scripts then get the same bytes as on other systems, with no carriage returns.
  _setmode(_fileno(stdout), _O_BINARY);
  _setmode(_fileno(stderr), _O_BINARY);
  // msvcrt.dll would hold messages back while they go to a file.
  std::setvbuf(stderr, nullptr, _IONBF, 0);
}

Console::~Console() { SetConsoleOutputCP(shells_code_page_); }

// `main`'s own arguments have lost every letter that the user's code page lacks.
std::vector<std::string> command_arguments(int count, char** /*words*/) {
  const std::unique_ptr<wchar_t*[], decltype(&LocalFree)> words(
      CommandLineToArgvW(GetCommandLineW(), &count), LocalFree);
  std::vector<std::string> arguments;
  for (int i = 1; words && i < count; ++i) arguments.push_back(from_wide(words[i]));
  return arguments;
}

// `_isatty` is true of NUL too.
bool standard_error_is_terminal() {
  DWORD mode = 0;
  return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode);
}

void* find_function(const char* library, const char* name) {
  return function_in<void*>(to_wide(library).c_str(), name);
}

}  // namespace halation::os
