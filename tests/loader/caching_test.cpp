// How loads use the cache.
#include <filesystem>
#include <random>

#include "tests/support/sandbox.hpp"

namespace halation::test {
namespace {

namespace fs = std::filesystem;

struct Shaders : Sandbox {
  Shaders() {
    write("s/value.inc", "#define VALUE 1.5");
    write("s/a.slang",
          Shader{.main = "FragColor = vec4(VALUE);",
                 .header = "#include \"value.inc\"\n#pragma include_optional \"user.inc\""});
    write("s/$CORE$.slang", Shader{});
    write("s/p.slangp", "shaders = 2\nshader0 = a.slang\nshader1 = $CORE$.slang");
  }

  // With a new context each time, as a new process would have.
  std::string code(const std::string& folder = "s", const ContextOptions& options = {}) {
    const Context context = cached_context(options);
    const auto compiled =
        must(context.load(path(folder + "/p.slangp"), Glsl{}, {{{"CORE", "snes"}}}));
    counts = context.statistics();
    return compiled.passes[0].program->fragment.code + compiled.passes[1].program->fragment.code;
  }

  Statistics counts;
};

TEST_CASE("A warm load runs no compiler and expands no include", "[cache]") {
  Shaders box;
  const std::string cold = box.code();
  CHECK(box.counts.shaders_compiled == 2);
  CHECK(box.code() == cold);
  CHECK(box.counts.shaders_compiled == 0);
  CHECK(box.counts.cache_misses == 0);
}

TEST_CASE("A warm load sees every kind of change", "[cache]") {
  Shaders box;
  box.code();
  SECTION("an edit of the same size, with its time put back") {
    const auto time = fs::last_write_time(box.path("s/value.inc"));
    fs::last_write_time(box.write("s/value.inc", "#define VALUE 2.5"), time);
  }
  SECTION("an optional include that appears") {
    box.write("s/user.inc", "#undef VALUE\n#define VALUE 2.5");
  }
  SECTION("a wildcard that now leads somewhere") {
    box.write("s/snes.slang", Shader{.main = "FragColor = vec4(2.5);"});
  }
  CHECK(contains(box.code(), "2.5"));
  CHECK(box.counts.shaders_compiled == 1);
}

TEST_CASE("An edit between opening and compiling cannot reach the cache under the old key",
          "[cache]") {
  Shaders box;
  const Context context = box.cached_context();
  // The second opening finds the first one's manifest, and so keeps no text of the include.
  must(context.open(box.path("s/p.slangp")));
  const Preset preset = must(context.open(box.path("s/p.slangp")));
  box.write("s/value.inc", "#define VALUE 2.5");
  CHECK(refusal(context.compile(preset, Hlsl{})).code == "file-changed");
}

TEST_CASE("Targets, baked values and whole sources have entries of their own", "[cache]") {
  const Sandbox box;
  const Context context = box.cached_context();
  Preset preset =
      must(context.open(box.write_preset({{.main = "FragColor = vec4(P);",
                                           .members = "float P;",
                                           .declarations = "void unreached() { nonsense; }",
                                           .header = "#pragma parameter P \"\" 1.5 0 9"}})));
  const auto code = [&](Glsl target, bool bake) {
    return must(context.compile(preset, target, {.bake = bake})).passes[0].program->fragment.code;
  };
  CHECK(code({450}, false) != code({330}, false));
  CHECK(contains(code({450}, true), "1.5"));
  must(preset.set_parameter("P", 2.5F));
  CHECK(contains(code({450}, true), "2.5"));
  CHECK_FALSE(context.compile(preset, Glsl{}, {.whole_source = true}));
}

TEST_CASE("Versions that would do as well are used when they are cached", "[cache]") {
  const Shaders box;
  const std::string path = box.path("s/p.slangp");
  const CompileOptions options{.alternative_targets = {Glsl{310, true}, Glsl{300, true}}};
  must(box.cached_context().precompile({path}, {.targets = {Glsl{300, true}}}));
  const Context context = box.cached_context();
  const auto compiled = must(context.load(path, Glsl{320, true}, {}, options));
  CHECK(compiled.target.version == 300);
  CHECK(compiled.passes[0].program->fragment.code.starts_with("#version 300 es"));
  CHECK(context.statistics().cache_misses == 0);

  const std::string other = box.write_preset({{.main = "FragColor = vec4(7);"}});
  CHECK(must(context.load(other, Glsl{320, true}, {}, options)).target.version == 320);
  CHECK(refusal(context.load(path, Hlsl{}, {}, options)).code == "bad-target");
}

TEST_CASE("A cached version that cannot express a new pass gives way", "[cache]") {
  const Sandbox box;
  const Context context = box.cached_context();
  must(context.load(box.write_preset({{}}), Glsl{300, true}));
  const std::string path =
      box.write_preset({{}, {.main = "FragColor = vec4(interpolateAtCentroid(uv), 0, 1);"}});
  REQUIRE(refusal(uncached_context().load(path, Glsl{300, true})).code == "target-error");
  const CompileOptions options{.alternative_targets = {Glsl{300, true}}};
  CHECK(must(context.load(path, Glsl{320, true}, {}, options)).target.version == 320);
}

TEST_CASE("A cache serves shaders elsewhere, and copies that differ in an include", "[cache]") {
  Shaders box;
  const std::string first = box.code();
  fs::copy(box.path("s"), box.path("copy"));
  box.write("copy/value.inc", "#define VALUE 2.5");
  const std::string second = box.code("copy");
  fs::rename(box.path("s"), box.path("moved"));
  fs::rename(box.path("cache"), box.path("system"));
  for (const auto& [folder, expected] : {std::pair{"moved", first}, {"copy", second}}) {
    CHECK(box.code(folder, {.system_cache_folders = std::vector{box.path("system")}}) == expected);
    CHECK(box.counts.cache_misses == 0);
  }
  CHECK(box.files("cache").empty());
  for (const std::string& entry : box.files("system"))
    CHECK_FALSE(contains(box.read(entry), box.path()));
}

TEST_CASE("Damage is a counted miss that heals", "[cache]") {
  Shaders box;
  const std::string expected = box.code();
  // A warm load does not read linked code, so only the entries that it does read are kept.
  const std::vector<std::string> all = box.files("cache");
  std::vector<std::string> entries;
  for (const std::string& entry : all) {
    fs::remove(box.path(entry));
    box.code();
    if (box.exists(entry) && box.counts.cache_misses > 0) entries.push_back(entry);
  }
  REQUIRE(entries.size() == 4);
  std::mt19937 random(5);
  for (std::size_t round = 0; round < 48; ++round) {
    const std::string& entry = entries[round % entries.size()];
    std::string bytes = box.read(entry);
    if (round % 3 == 0) bytes[random() % bytes.size()] ^= 1 << random() % 8;
    if (round % 3 == 1) bytes.resize(random() % bytes.size());
    if (round % 3 == 2) bytes = box.read(entries[(round + 1) % entries.size()]);
    box.write(entry, bytes);
    REQUIRE(box.code() == expected);
    REQUIRE(box.counts.cache_damaged == 1);
    box.code();
    REQUIRE(box.counts.cache_misses == 0);
  }
  box.write(entries[0], "");
  CHECK(must(box.cached_context().cache_verify()).damaged == 1);
  CHECK(must(box.cached_context().cache_verify()).damaged == 0);
}

TEST_CASE("Damaged linked code is compiled again from its source", "[cache]") {
  const Shaders box;
  const std::string path = box.path("s/p.slangp");
  must(box.cached_context().load(path, Spirv{}));
  for (const std::string& entry : box.files("cache")) box.write(entry, "x" + box.read(entry));
  const Context context = box.cached_context();
  CHECK(contains(must(context.load(path, Glsl{})).passes[0].program->fragment.code, "1.5"));
  // The manifest, and the linked code of the two shaders and of the copy shader.
  CHECK(context.statistics().cache_damaged == 4);
  CHECK(context.statistics().shaders_parsed == 2);
}

TEST_CASE("An unwritable cache costs one warning", "[cache]") {
  Shaders box;
  Diagnostics heard;
  CHECK(contains(box.code("s", {.cache_folder = box.path("s/a.slang/cache"),
                                .log = [&](const Diagnostic& each) { heard.push_back(each); }}),
                 "1.5"));
  CHECK(codes_of(heard) == std::vector<std::string>{"cache-unwritable"});
}

}  // namespace
}  // namespace halation::test
