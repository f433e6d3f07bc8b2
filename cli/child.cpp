#include "cli/child.hpp"

#include "cli/common.hpp"
#include "cli/os/os.hpp"
#include "core/limits.hpp"
#include "core/os/os.hpp"
#include "core/text.hpp"

namespace halation::cli {
namespace {

std::string first_error_in(const std::string& log_path) {
  const auto log = os::read_if_present(log_path, limits::kMebibyte);
  for (Lines lines(log ? std::string_view(log->bytes) : ""); lines.next();) {
    if (lines.text().find(": error: ") != std::string_view::npos) return std::string(lines.text());
  }
  return {};
}

}  // namespace

Result<ChildRun> run_child(std::vector<std::string> arguments, const std::string& stem,
                           std::chrono::seconds time_limit) {
  const std::string output_path = stem + ".out";
  const std::string error_path = stem + ".log";
  const auto status = os::run_self(std::move(arguments), output_path, error_path, time_limit);
  const auto output = os::read_if_present(output_path, limits::kMebibyte);
  std::string cause = first_error_in(error_path);
  for (const std::string& each : {output_path, error_path}) os::remove_file(each);
  RETURN_IF_FAILED(status);
  if (!*status) {
    cause = fmt::format("it did not end within {}; raise --time-limit to allow longer",
                        count_of(static_cast<std::size_t>(time_limit.count()), "second"));
  } else if (cause.empty()) {
    cause = fmt::format("drawing it crashed, with status {}", **status);
  }
  return ChildRun{*status, output ? output->bytes : "", cause};
}

}  // namespace halation::cli
