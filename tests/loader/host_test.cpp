// The host's process is not ours: its limits, its arithmetic and its exit are its own.
#include <halation.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cfenv>
#include <chrono>
#include <clocale>
#include <cstdlib>
#include <fstream>
#include <thread>

#include "tests/support/sandbox.hpp"

namespace halation::test {
namespace {

class LoweredLimit {
 public:
  LoweredLimit(int resource, rlim_t value) : resource_(resource) {
    ::getrlimit(resource, &old_);
    const rlimit lowered{value, old_.rlim_max};
    ::setrlimit(resource, &lowered);
  }
  ~LoweredLimit() { ::setrlimit(resource_, &old_); }

 private:
  int resource_;
  rlimit old_{};
};

// Runs one of the hidden cases below in a process of its own.
void check_alone(std::string_view tag, int amount) {
  const CommandResult result =
      Sandbox().run(fmt::format("AMOUNT={} timeout 60 halation_tests '{}'", amount, tag));
  INFO(amount << "\n" << result.out << result.err);
  CHECK(result.status == 0);
}

int amount() { return std::atoi(std::getenv("AMOUNT")); }

std::string code_on_every_target(const Shader& shader) {
  std::string code;
  for (const AnyTarget target : std::vector<AnyTarget>{Spirv{}, Glsl{}, Hlsl{}, Msl{}})
    code +=
        must(Sandbox().load({shader}, "", target, {.bake = true})).passes[0].program->fragment.code;
  return code;
}

const Shader kInexact{.main = "FragColor = vec4(0.1, 2.0 / 3.0, P * 0.7, uv.x * 1.25);",
                      .members = "float P;",
                      .header = "#pragma parameter P \"\" 0.3 0 1"};

TEST_CASE("The host's rounding mode changes no constant, and is left alone", "[loader]") {
  const std::string expected = code_on_every_target(kInexact);
  const int mode = GENERATE(FE_TOWARDZERO, FE_UPWARD);
  std::fesetround(mode);
  const std::string code = code_on_every_target(kInexact);
  CHECK(std::fegetround() == mode);
  std::fesetround(FE_TONEAREST);
  CHECK(code == expected);
  // This is the nearest float to 0.1, which is above it.
  CHECK(contains(code, "0.100000001490116119384765625"));
}

TEST_CASE("A decimal point of two bytes changes no constant", "[loader]") {
  const std::string expected = code_on_every_target(kInexact);
  const Sandbox box;
  box.run("localedef -i ps_AF -f UTF-8 ./ps_AF");
  ::setenv("LOCPATH", box.path().c_str(), 1);
  std::setlocale(LC_NUMERIC, "ps_AF");
  ::unsetenv("LOCPATH");
  CHECK(std::string_view(std::localeconv()->decimal_point).size() == 2);
  const std::string code = code_on_every_target(kInexact);
  std::setlocale(LC_NUMERIC, "C");
  CHECK(code == expected);
}

TEST_CASE("Running out of descriptors once is not held against a preset", "[host]") {
  const Sandbox box;
  const Context context = box.cached_context();
  box.write("a.inc", "// Nothing.");
  const std::string path = box.write_preset({{.header = "#include \"a.inc\""}});
  must(context.open(path));
  // The second opening is warm, and leaves the include's text until it is compiled.
  const Preset preset = must(context.open(path));
  {
    const LoweredLimit limit(RLIMIT_NOFILE, 0);
    CHECK(refusal(context.compile(preset, Spirv{})).code == "io-error");
  }
  CHECK(context.compile(preset, Spirv{}));
}

TEST_CASE("A process may exit while a job is loading", "[host]") {
  for (int milliseconds = 0; milliseconds < 240; milliseconds += 10)
    check_alone("[.exit-during-job]", milliseconds);
}

TEST_CASE("A job is left running", "[.exit-during-job]") {
  const halation_context_options options = [] {
    halation_context_options made{};
    made.size = sizeof made;
    made.no_cache = true;
    return made;
  }();
  halation_context* context = nullptr;
  halation_job* job = nullptr;
  REQUIRE(halation_context_create(&options, &context) == nullptr);
  REQUIRE(halation_load_start(context, source_path("examples/crt/crt.slangp").c_str(), "hlsl",
                              nullptr, nullptr, &job) == nullptr);
  std::this_thread::sleep_for(std::chrono::milliseconds(amount()));
}

TEST_CASE("Memory may run out at any point of the first load, and come back", "[host]") {
  for (int mebibytes = 24; mebibytes <= 120; mebibytes += 4)
    check_alone("[.first-load-without-memory]", mebibytes);
}

TEST_CASE("The first load has little memory", "[.first-load-without-memory]") {
  const Sandbox box;
  const std::string path = box.write_preset({{}});
  const Context context({.jobs = 1, .no_cache = true});
  rlim_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  {
    const LoweredLimit limit(RLIMIT_AS, pages * static_cast<rlim_t>(::getpagesize()) +
                                            (static_cast<rlim_t>(amount()) << 20));
    const auto starved = context.load(path, Spirv{});
    CHECK((starved || starved.error().code == "out-of-memory"));
  }
  const auto fed = context.load(path, Spirv{});
  CHECK((fed || fed.error().code == "out-of-memory"));
}

}  // namespace
}  // namespace halation::test
