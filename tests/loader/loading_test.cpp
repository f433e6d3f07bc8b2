#include <clocale>
#include <cstdlib>
#include <locale>
#include <mutex>
#include <thread>

#include "core/os/os.hpp"
#include "tests/support/sandbox.hpp"
#include "tests/support/system.hpp"

namespace halation::test {
namespace {

class CountingFiles final : public FileSystem {
 public:
  FileStatus status(const std::string& path) const override { return files_->status(path); }
  Result<std::string> read(const std::string& path) const override {
    const std::lock_guard lock(mutex_);
    ++reads[path];
    return files_->read(path);
  }

  mutable std::map<std::string, int> reads;

 private:
  std::shared_ptr<const FileSystem> files_ = os::native_files();
  mutable std::mutex mutex_;
};

Shader numbered_shader(int number) {
  return {.main = fmt::format("FragColor = vec4({}.5);", number)};
}

TEST_CASE("Each file is read once, and each distinct shader compiled once", "[loader]") {
  const Sandbox box;
  box.write("shared.inc", "// Shared.");
  box.write("a.slang", Shader{.header = "#include \"shared.inc\""});
  box.write("b.slang", Shader{.header = "#include \"shared.inc\"\n#include \"shared.inc\""});
  const auto files = std::make_shared<CountingFiles>();
  const Context context({.no_cache = true, .files = files});
  const Compiled compiled = must(context.load(
      box.write("p.slangp", "shaders = 3\nshader0 = a.slang\nshader1 = b.slang\nshader2 = a.slang"),
      AnyTarget(Msl{})));
  CHECK(files->reads.size() == 4);
  for (const auto& entry : files->reads) CHECK(entry.second == 1);
  CHECK(context.statistics().shaders_compiled == 2);
  CHECK(compiled.passes[0].program == compiled.passes[2].program);
}

TEST_CASE("A typed target gives typed code", "[loader]") {
  const std::string path = source_path("examples/crt/crt.slangp");
  const CompiledPreset<Spirv> spirv = must(uncached_context().load(path, Spirv{}));
  const CompiledAst<Spirv>& vertex = spirv.passes.at(4).program->vertex;
  CHECK(vertex.code.at(0) == 0x07230203);
  CHECK(must(uncached_context().load(path, Glsl{300, true}))
            .passes[0]
            .program->fragment.code.starts_with("#version 300 es"));
  CHECK(refusal(uncached_context().load(path, Glsl{123})).code == "bad-target");
}

TEST_CASE("Loading works again after all is freed, and from several threads at once",
          "[loader][threads]") {
  const Sandbox box;
  const std::string path =
      box.write_preset({numbered_shader(1), numbered_shader(2), numbered_shader(3)});
  const auto expected =
      *must(Context({.jobs = 1, .no_cache = true}).load(path, Glsl{})).passes[2].program;
  const Context shared = box.cached_context({.jobs = 3});
  std::vector<Result<CompiledPreset<Glsl>>> results(6, Diagnostic{});
  std::vector<std::thread> threads;
  for (std::size_t i = 0; i < results.size(); ++i) {
    threads.emplace_back(
        [&, i] { results[i] = (i % 2 == 0 ? shared : uncached_context()).load(path, Glsl{}); });
  }
  for (std::thread& thread : threads) thread.join();
  for (const auto& result : results) CHECK(*must(result).passes[2].program == expected);
}

TEST_CASE("A decimal-comma locale changes no number", "[loader]") {
  const Sandbox box;
  const Shader shader{.main = "FragColor = vec4(1234.5 * P, 1.5e-30, 0, 1000);",
                      .members = "float P;",
                      .header = "#pragma parameter P \"\" 0.5 0 1"};
  std::vector<std::string> outputs;
  for (const bool has_comma : {true, false}) {
    set_decimal_comma(has_comma, box.path());
    std::string& output = outputs.emplace_back();
    CHECK(*std::localeconv()->decimal_point == (has_comma ? ',' : '.'));
    for (const AnyTarget target : std::vector<AnyTarget>{Spirv{}, Glsl{}, Hlsl{}, Msl{}}) {
      output += must(box.load({shader}, "P = 0.25", target)).passes[0].program->fragment.code;
    }
    must(uncached_context().save(must(box.open()), box.path("out.slangp"), SaveForm::Full));
    output += box.read("out.slangp");
  }
  CHECK(outputs[0] == outputs[1]);
  CHECK(contains(outputs[0], "1234.5"));
  CHECK(contains(outputs[0], "P = \"0.250000\""));
}

TEST_CASE("A load can be cancelled at any step, and then done again", "[loader][threads]") {
  const Sandbox box;
  const std::string path =
      box.write_preset({numbered_shader(1), numbered_shader(2), numbered_shader(3)});
  for (std::size_t step = 0; step <= 4; ++step) {
    const Context context = box.cached_context();
    must(context.cache_clear());
    CHECK(refusal(context.load(path, Spirv{}, {},
                               {.progress = [&](std::size_t done,
                                                std::size_t /*total*/) { return done < step; }}))
              .code == "cancelled");
    CHECK(context.load(path, Spirv{}));
  }
}

TEST_CASE("A preset knows its files, and when one changes or appears", "[loader]") {
  const Sandbox box;
  box.write("a.inc", "// One.");
  box.write("t.png", "1");
  box.write_preset({{.header = "#include \"a.inc\"\n#pragma include_optional \"user.inc\""}},
                   "textures = T\nT = t.png");
  const Preset preset = must(box.open());
  CHECK(dependencies(preset) == std::vector{box.path("0.slang"), box.path("a.inc"),
                                            box.path("p.slangp"), box.path("t.png"),
                                            box.path("user.inc")});
  box.write("a.inc", "// One.");
  box.write("unrelated.inc", "");
  CHECK_FALSE(has_changed(preset));
  const char* name = GENERATE("a.inc", "t.png", "user.inc", "USER.inc");
  box.write(name, "// Two.");
  CHECK(has_changed(preset));
}

}  // namespace
}  // namespace halation::test
