// Holds the cache's keys and entries to their recipe number. docs/contributing.md says what to do
// when this fails.
#include <algorithm>
#include <cstdlib>
#include <set>

#include "core/files/path.hpp"
#include "core/os/os.hpp"
#include "core/text.hpp"
#include "loader/programs/border_emulation.hpp"
#include "loader/programs/compiler.hpp"
#include "tests/support/sandbox.hpp"

namespace halation::test {
namespace {

struct Listings {
  std::string keys;     // These are the same on every machine.
  std::string outputs;  // These also depend on the releases of the compilers.
};

// Fills a cache, and lists each entry beside the load that made it.
Listings list_entries() {
  const Sandbox box;
  const Context context = box.cached_context();
  Listings listings;
  std::set<std::string> seen;
  for (const char* name : {"spirv", "glsl:150", "glsl:330", "glsl:450", "glsl:300es", "glsl:320es",
                           "hlsl:40", "hlsl:50", "hlsl:60", "msl:2.0", "wgsl"}) {
    for (const bool bake : {false, true}) {
      const auto compiled = std::make_shared<const Compiled>(
          must(context.load(source_path("tests/loader/golden/golden.slangp"),
                            must(parse_target(name)), {}, {.bake = bake})));
      must(loader::with_border_emulation(context, compiled, BorderEmulation{}));
      for (const std::string& file : box.files("cache")) {
        if (!seen.insert(file).second) continue;
        const std::string load = fmt::format("{}{}", name, bake ? " baked" : "");
        listings.keys += fmt::format("{} {}\n", path::name(file), load);
        listings.outputs += fmt::format("{} {}\n", Digest::of(box.read(file)).hex(), load);
      }
    }
  }
  return listings;
}

// Returns the golden file, or nothing if there is none. It never replaces one.
std::optional<std::string> golden(const std::string& name, const std::string& actual) {
  const std::string file =
      source_path(fmt::format("tests/loader/golden/recipe-{}.{}", cache_recipe(), name));
  if (const auto text = os::native_files()->read(file)) return *text;
  if (std::getenv("HALATION_WRITE_GOLDEN") == nullptr) return std::nullopt;
  must(os::write_atomically(file, actual, false));
  return actual;
}

TEST_CASE("The same recipe gives the same cache entries", "[golden]") {
  INFO("If the change is meant, raise kRecipe in loader/recipe.hpp; see docs/contributing.md.");
  const Listings actual = list_entries();
  CHECK(golden("keys", actual.keys).value_or("(no golden file)") == actual.keys);

  std::string compilers = loader::compiler_versions();
  std::ranges::replace_if(compilers, [](char c) { return !is_word_character(c) && c != '.'; }, '-');
  if (const auto outputs = golden(compilers, actual.outputs)) {
    CHECK(*outputs == actual.outputs);
  } else {
    note_skip("the entries, since there are no golden outputs for " + loader::compiler_versions());
  }
}

}  // namespace
}  // namespace halation::test
