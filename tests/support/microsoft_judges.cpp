#include "tests/support/microsoft_judges.hpp"

#include <cstdlib>
#include <set>

#include "core/tasks/scheduler.hpp"
#include "tests/support/judges.hpp"
#include "tests/support/sandbox.hpp"

namespace halation::test {
namespace {

// Wine's folder takes long to fill, so it stays in the build folder.
const std::string kWine =
    "export WINEPREFIX='" + build_path("wine") +
    "' WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe=;d3dcompiler_47=n'";

const std::string& judge_program() {
  static const Sandbox box;
  static const std::string path = [] {
    const CommandResult built = box.run(fmt::format(
        "x86_64-w64-mingw32-g++-posix -std=c++20 -O1 -static '{}' -o judge.exe && {} && wineboot",
        source_path("tests/support/windows/hlsl_judge.cpp"), kWine));
    if (built.status != 0)
      throw std::runtime_error("Microsoft's compilers need MinGW and Wine: " + built.err);
    return box.path("judge.exe");
  }();
  return path;
}

}  // namespace

std::vector<MicrosoftCompiler> microsoft_compilers() {
  std::vector<MicrosoftCompiler> compilers;
  // These judges start Wine. On Windows, Direct3D's suites call the compilers instead.
  if (kOnWindows) return compilers;
  if (const char* library = std::getenv("HALATION_FXC")) compilers.push_back({"fxc", library});
  if (compilers.empty()) note_skip("FXC's verdict, since HALATION_FXC is not set");
  if (const char* library = std::getenv("HALATION_DXC")) compilers.push_back({"dxc", library});
  return compilers;
}

std::vector<std::string> microsoft_verdicts(const MicrosoftCompiler& compiler,
                                            std::span<const AnyProgram> programs, int seconds) {
  constexpr std::size_t kFilesPerRun = 40;
  const Sandbox box;
  const auto file_of = [](const std::string& code, const char* stage) {
    return fmt::format("{}.{}", Digest::of(code).hex(), stage);
  };
  std::set<std::string> files;
  std::vector<std::string> runs;
  const auto add = [&](const std::string& code, const char* stage) {
    const std::string file = file_of(code, stage);
    if (!files.insert(file).second) return;
    box.write(file, code);
    if (files.size() % kFilesPerRun == 1) runs.emplace_back();
    runs.back() += " " + file;
  };
  for (const AnyProgram& program : programs) {
    add(program.vertex.code, "vert");
    add(program.fragment.code, "frag");
  }
  const std::string& judge = judge_program();
  Scheduler(0).for_each(runs.size(), [&](std::size_t i) {
    // Each run that fails has given one more file its verdict.
    Sandbox().run(fmt::format(
        "{}; cd '{}'; for try in $(seq 0 {}); do wine '{}' {} \"Z:$(realpath '{}')\" {}{} && "
        "break; done",
        kWine, box.path(), kFilesPerRun, judge, compiler.name, compiler.library, seconds, runs[i]));
  });

  std::vector<std::string> verdicts;
  for (const AnyProgram& program : programs) {
    const std::string vertex = box.read(file_of(program.vertex.code, "vert") + ".verdict");
    const std::string fragment = box.read(file_of(program.fragment.code, "frag") + ".verdict");
    const std::string& worse =
        vertex.empty() || (vertex == kTimedOut && !fragment.empty()) ? fragment : vertex;
    verdicts.push_back(worse.empty() || worse == kTimedOut ? worse : first_error(worse));
  }
  return verdicts;
}

}  // namespace halation::test
