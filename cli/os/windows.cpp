#include <fcntl.h>
#include <io.h>

#include <atomic>
#include <cstdio>
#include <memory>

#include "cli/os/os.hpp"
#include "core/errors.hpp"
#include "core/os/windows/libraries.hpp"
#include "core/os/windows/paths.hpp"

// This header needs windows.h before it.
#include <shellapi.h>

namespace halation::os {
namespace {

using Handle = std::unique_ptr<void, decltype(&CloseHandle)>;

// `_isatty` is true of NUL too.
bool is_console(DWORD stream) {
  DWORD mode = 0;
  return GetConsoleMode(GetStdHandle(stream), &mode);
}

Diagnostic last_error(const char* action) {
  return error(Code::IoError, "cannot {}: error {}", action, GetLastError());
}

// CommandLineToArgvW takes backslashes as they are, except before a quote.
std::string quoted(const std::string& word) {
  std::string text = "\"";
  std::size_t backslashes = 0;
  for (const char c : word) {
    if (c == '"') text.append(backslashes + 1, '\\');
    backslashes = c == '\\' ? backslashes + 1 : 0;
    text += c;
  }
  return text.append(backslashes, '\\') + '"';
}

Handle create_for_child(const std::string& path) {
  SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
  return {CreateFileW(extended_path(path).c_str(), GENERIC_WRITE, FILE_SHARE_READ, &inherited,
                      CREATE_ALWAYS, 0, nullptr),
          CloseHandle};
}

std::atomic<UINT> shells_code_page = 0;

// Ctrl+C ends the process without running destructors. Returning FALSE lets it do so.
BOOL WINAPI restore_code_page(DWORD /*event*/) {
  SetConsoleOutputCP(shells_code_page);
  return FALSE;
}

}  // namespace

Console::Console() {
  shells_code_page = GetConsoleOutputCP();
  SetConsoleCtrlHandler(restore_code_page, TRUE);
  SetConsoleOutputCP(CP_UTF8);
  // Scripts then get the same bytes as on other systems, with no carriage returns.
  _setmode(_fileno(stdout), _O_BINARY);
  _setmode(_fileno(stderr), _O_BINARY);
  // msvcrt.dll would hold messages back while they go to a file.
  std::setvbuf(stderr, nullptr, _IONBF, 0);
}

Console::~Console() { SetConsoleOutputCP(shells_code_page); }

// `main`'s own arguments have lost every letter that the user's code page lacks.
std::vector<std::string> command_arguments(int count, char** /*words*/) {
  const std::unique_ptr<wchar_t*[], decltype(&LocalFree)> words(
      CommandLineToArgvW(GetCommandLineW(), &count), LocalFree);
  std::vector<std::string> arguments;
  for (int i = 1; words && i < count; ++i) arguments.push_back(from_wide(words[i]));
  return arguments;
}

bool standard_error_is_terminal() { return is_console(STD_ERROR_HANDLE); }
bool standard_input_is_terminal() { return is_console(STD_INPUT_HANDLE); }
bool standard_output_is_terminal() { return is_console(STD_OUTPUT_HANDLE); }

Result<std::size_t> read_standard_input(std::span<char> room) {
  DWORD count = 0;
  if (!ReadFile(GetStdHandle(STD_INPUT_HANDLE), room.data(), static_cast<DWORD>(room.size()),
                &count, nullptr) &&
      GetLastError() != ERROR_BROKEN_PIPE)
    return last_error("read standard input");
  return std::size_t{count};
}

Result<std::optional<unsigned>> run_self(std::vector<std::string> arguments,
                                         const std::string& output_path,
                                         const std::string& error_path,
                                         std::chrono::seconds time_limit) {
  std::wstring program(UNICODE_STRING_MAX_CHARS, L'\0');
  GetModuleFileNameW(nullptr, program.data(), UNICODE_STRING_MAX_CHARS);
  std::wstring line = L"halation";
  for (const std::string& word : arguments) line += to_wide(" " + quoted(word));
  const Handle output = create_for_child(output_path);
  const Handle errors = create_for_child(error_path);
  STARTUPINFOW start{.cb = sizeof start,
                     .dwFlags = STARTF_USESTDHANDLES,
                     .hStdOutput = output.get(),
                     .hStdError = errors.get()};
  PROCESS_INFORMATION child{};
  if (output.get() == INVALID_HANDLE_VALUE || errors.get() == INVALID_HANDLE_VALUE ||
      !CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr,
                      &start, &child))
    return last_error("start another process");
  CloseHandle(child.hThread);
  const Handle process(child.hProcess, CloseHandle);
  // A job ends the child if this process is gone before it.
  const Handle job(CreateJobObjectW(nullptr, nullptr), CloseHandle);
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
  SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
  AssignProcessToJobObject(job.get(), process.get());
  const auto milliseconds = static_cast<DWORD>(std::chrono::milliseconds(time_limit).count());
  if (WaitForSingleObject(process.get(), milliseconds) != WAIT_OBJECT_0) {
    TerminateProcess(process.get(), 1);
    WaitForSingleObject(process.get(), INFINITE);
    return {std::nullopt};
  }
  DWORD status = 0;
  GetExitCodeProcess(process.get(), &status);
  return std::optional<unsigned>(status);
}

}  // namespace halation::os
