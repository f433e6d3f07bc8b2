// The command's console and child processes on Windows.
#include <chrono>

#include "cli/os/os.hpp"
#include "core/os/windows/paths.hpp"
#include "tests/support/sandbox.hpp"

// This is the program's own entry for the function, in its table of imports.
extern "C" decltype(&CreateFileW) __imp_CreateFileW;

namespace halation::test {
namespace {

// Wine opens a path of any length. While this exists, CreateFileW has Windows' limit.
class PathLimit {
 public:
  PathLimit() {
    DWORD old_protection = 0;
    REQUIRE(
        VirtualProtect(&__imp_CreateFileW, sizeof real_, PAGE_EXECUTE_READWRITE, &old_protection));
    real_ = std::exchange(__imp_CreateFileW, create_file);
  }
  ~PathLimit() { __imp_CreateFileW = real_; }

 private:
  static HANDLE WINAPI create_file(LPCWSTR name, DWORD access, DWORD sharing,
                                   SECURITY_ATTRIBUTES* security, DWORD disposition, DWORD flags,
                                   HANDLE model) {
    const std::wstring_view path = name;
    if (path.size() < MAX_PATH || path.starts_with(LR"(\\?\)"))
      return real_(name, access, sharing, security, disposition, flags, model);
    SetLastError(ERROR_PATH_NOT_FOUND);
    return INVALID_HANDLE_VALUE;
  }

  static inline decltype(&CreateFileW) real_ = nullptr;
};

TEST_CASE("A child process writes to files in a deep folder", "[cli]") {
  const Sandbox box;
  const std::string folder = repeated("a long name/", 30);
  const std::string output = box.write(folder + "out", "");
  {
    const PathLimit limit;
    REQUIRE(!os::FileHandle(os::to_wide(output), GENERIC_READ));
    const auto status = must(
        os::run_self({"--list-tags"}, output, box.path(folder + "err"), std::chrono::minutes(2)));
    CHECK(status.has_value());
  }
  CHECK(contains(box.read(folder + "out"), "[cli]"));
}

PROCESS_INFORMATION start(const std::string& program, const std::string& arguments, DWORD flags) {
  std::wstring line = os::to_wide(fmt::format("{} {}", program, arguments));
  STARTUPINFOW startup{.cb = sizeof startup};
  PROCESS_INFORMATION process{};
  std::wstring path(UNICODE_STRING_MAX_CHARS, L'\0');
  path.resize(GetModuleFileNameW(nullptr, path.data(), UNICODE_STRING_MAX_CHARS));
  path.replace(path.rfind(L'\\') + 1, std::wstring::npos, os::to_wide(program + ".exe"));
  REQUIRE(CreateProcessW(path.c_str(), line.data(), nullptr, nullptr, FALSE, flags, nullptr,
                         nullptr, &startup, &process));
  CloseHandle(process.hThread);
  return process;
}

// Returns the exit status, which is 1 for a process that had to be ended.
DWORD finish(const PROCESS_INFORMATION& process) {
  constexpr DWORD kMilliseconds = 120'000;
  DWORD status = 1;
  if (WaitForSingleObject(process.hProcess, kMilliseconds) == WAIT_OBJECT_0) {
    GetExitCodeProcess(process.hProcess, &status);
  } else {
    TerminateProcess(process.hProcess, 1);
  }
  CloseHandle(process.hProcess);
  return status;
}

// Ctrl+C reaches every process of a console, so this runs in a console of its own.
TEST_CASE("A shell stops a watch", "[.shell]") {
  constexpr UINT kShellsCodePage = 850;
  const Sandbox box;
  box.write_preset({{}});
  REQUIRE(SetConsoleOutputCP(kShellsCodePage));
  REQUIRE(SetConsoleCtrlHandler(nullptr, FALSE));
  const PROCESS_INFORMATION watch =
      start("halation", fmt::format("check \"{}\" --watch --no-cache", box.path("p.slangp")), 0);
  while (GetConsoleOutputCP() != CP_UTF8)
    REQUIRE(WaitForSingleObject(watch.hProcess, 10) == WAIT_TIMEOUT);
  REQUIRE(SetConsoleCtrlHandler(nullptr, TRUE));
  REQUIRE(GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0));
  CHECK(finish(watch) != 1);
  CHECK(GetConsoleOutputCP() == kShellsCodePage);
}

TEST_CASE("Ctrl+C gives the shell its code page back", "[cli]") {
  CHECK(finish(start("halation_tests", "[.shell]", CREATE_NO_WINDOW)) == 0);
}

}  // namespace
}  // namespace halation::test
