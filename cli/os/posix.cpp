#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <system_error>
#include <thread>

#include "cli/os/os.hpp"
#include "core/errors.hpp"

#ifdef __APPLE__
#include <crt_externs.h>
#define environ (*_NSGetEnviron())
#endif

namespace halation::os {
namespace {

const char* own_name = nullptr;

Diagnostic system_error(const char* action, int code) {
  return error(Code::IoError, "cannot {}: {}", action, std::generic_category().message(code));
}

}  // namespace

// Exceeding the file size limit should fail the write, as a full disk does, and not kill the
// process.
Console::Console() { std::signal(SIGXFSZ, SIG_IGN); }

Console::~Console() = default;

std::vector<std::string> command_arguments(int count, char** words) {
  own_name = words[0];
  return {words + 1, words + count};
}

bool standard_error_is_terminal() { return ::isatty(STDERR_FILENO) != 0; }
bool standard_input_is_terminal() { return ::isatty(STDIN_FILENO) != 0; }
bool standard_output_is_terminal() { return ::isatty(STDOUT_FILENO) != 0; }

Result<std::size_t> read_standard_input(std::span<char> room) {
  const ssize_t count = ::read(STDIN_FILENO, room.data(), room.size());
  if (count < 0) return system_error("read standard input", errno);
  return static_cast<std::size_t>(count);
}

Result<std::optional<unsigned>> run_self(std::vector<std::string> arguments,
                                         const std::string& output_path,
                                         const std::string& error_path,
                                         std::chrono::seconds time_limit) {
  arguments.insert(arguments.begin(), own_name);
  std::vector<char*> words(arguments.size() + 1);
  std::ranges::transform(arguments, words.begin(), [](std::string& each) { return each.data(); });
  posix_spawn_file_actions_t files;
  ::posix_spawn_file_actions_init(&files);
  constexpr int kAnew = O_WRONLY | O_CREAT | O_TRUNC;
  ::posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, output_path.c_str(), kAnew, 0666);
  ::posix_spawn_file_actions_addopen(&files, STDERR_FILENO, error_path.c_str(), kAnew, 0666);
  pid_t child = 0;
  const int failure = ::posix_spawnp(&child, own_name, &files, nullptr, words.data(), environ);
  ::posix_spawn_file_actions_destroy(&files);
  if (failure != 0) return system_error("start another process", failure);

  const auto deadline = std::chrono::steady_clock::now() + time_limit;
  int status = 0;
  while (::waitpid(child, &status, WNOHANG) == 0) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    if (std::chrono::steady_clock::now() < deadline) continue;
    ::kill(child, SIGKILL);
    ::waitpid(child, &status, 0);
    return {};
  }
  return std::optional<unsigned>(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
}

void* find_function(const char* library, const char* name) {
  void* handle = ::dlopen(library, RTLD_NOW | RTLD_LOCAL);
  return handle != nullptr ? ::dlsym(handle, name) : nullptr;
}

}  // namespace halation::os
