#include <csignal>
#include <cstdio>

#include "cli/common.hpp"

int main(int count, char** words) {
  using namespace halation;
  using namespace halation::cli;
  // Exceeding the file size limit should fail the write, as a full disk does, and not kill the
  // process.
  std::signal(SIGXFSZ, SIG_IGN);
  const auto status = catching([&]() -> Result<ExitStatus> {
    return run_command_line(
        count, words,
        {&kCompile, &kCheck, &kInspect, &kPrecompile, &kPack, &kCache, &kSave, &kRender});
  });
  if (!status) return fail(status.error());
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
    return fail(error(Code::IoError, "cannot write to standard output"));
  return *status;
}
