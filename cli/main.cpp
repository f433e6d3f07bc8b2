#include <cstdio>

#include "cli/common.hpp"
#include "cli/os/os.hpp"

int main(int count, char** words) {
  using namespace halation;
  using namespace halation::cli;
  const os::Console console;
  const auto status = catching([&]() -> Result<ExitStatus> {
    return run_command_line(os::command_arguments(count, words));
  });
  if (!status) return fail(status.error());
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
    return fail(error(Code::IoError, "cannot write to standard output"));
  return *status;
}
