#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <system_error>

#include "cli/os/os.hpp"
#include "core/errors.hpp"

namespace halation::os {
namespace {

constexpr int kNotStarted = 127;

const char* own_name = nullptr;

Diagnostic system_error(const char* action, int code) {
  return error(Code::IoError, "cannot {}: {}", action, std::generic_category().message(code));
}

bool redirect(int stream, const std::string& path) {
  return ::dup2(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666), stream) >= 0;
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
  const pid_t child = ::fork();
  if (child < 0) return system_error("start another process", errno);
  if (child == 0) {
    // The alarm outlasts `execvp`, and ends the child even if this process is gone by then.
    std::signal(SIGALRM, SIG_DFL);
    ::alarm(static_cast<unsigned>(time_limit.count()));
    if (redirect(STDOUT_FILENO, output_path) && redirect(STDERR_FILENO, error_path))
      ::execvp(own_name, words.data());
    ::_exit(kNotStarted);
  }
  int status = 0;
  if (::waitpid(child, &status, 0) < 0) return system_error("wait for another process", errno);
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM) return {std::nullopt};
  if (WIFEXITED(status) && WEXITSTATUS(status) == kNotStarted)
    return error(Code::IoError, "cannot start '{}' again, with its output in '{}'", own_name,
                 output_path);
  return std::optional<unsigned>(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
}

}  // namespace halation::os
