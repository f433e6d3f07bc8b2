// The commands that fill, ship and prune a cache.
#include <nlohmann/json.hpp>

#include "tests/cli/with_example.hpp"

namespace halation::test {
namespace {

using nlohmann::json;

TEST_CASE("precompile fills the cache that cache counts and clears", "[cli]") {
  const WithExample box;
  CHECK(contains(box.output_of("halation precompile crt --target spirv,glsl --no-baking"),
                 "5 shaders compiled"));
  CHECK(contains(box.output_of("halation precompile crt --target glsl --no-baking"), "0 misses"));
  // Five shaders and the copy shader, each linked and for two targets, and one manifest.
  CHECK(json::parse(box.output_of("halation cache stats --json"))["entries"] == 19);
  box.write(box.files("xdg/halation").at(0), "damage");
  CHECK(box.run("halation cache verify").status == 1);
  box.output_of("halation cache verify && halation cache clear");
  CHECK(box.files("xdg/halation").empty());
}

TEST_CASE("Killed runs, crowds and a full disk leave a cache that works", "[stress]") {
  const WithExample box;
  const char* trouble = GENERATE(
      // Each run is killed at a random moment after its first write, and has a new shader to write.
      R"(RANDOM=1; for run in $(seq 200); do
           echo "// $run" >> crt/shaders/common.inc; before=$(ls cache 2> /dev/null | wc -l)
           halation precompile crt --target all --cache-dir cache > /dev/null & pid=$!
           while kill -0 $pid 2> /dev/null && files=(cache/*) && (( ${#files[@]} <= before + run % 2 )); do sleep 0.002; done
           sleep 0.00$((RANDOM % 10)); kill -9 $pid; wait $pid
         done 2> /dev/null; true)",
      R"(for n in $(seq 8); do halation compile crt/crt.slangp --target glsl --out out$n --cache-dir cache --cache-capacity 12K & done
         for n in $(seq 8); do wait -n || exit 1; done; for n in $(seq 8); do diff -r out1 out$n || exit 1; done)",
      R"((ulimit -f 1; halation precompile crt --target glsl --cache-dir cache 2>&1) | grep -c cache-unwritable | grep -x 1 && ! ls cache | grep unfinished)");
  SKIP_IF(kOnWindows && contains(trouble, "ulimit"), "a limit on the size of files kills Wine");
  box.output_of(trouble);
  box.output_of("halation cache verify --cache-dir cache");
  box.output_of(R"(set -e; for target in spirv glsl hlsl msl; do
                     halation compile crt/crt.slangp --target $target --out cached --cache-dir cache
                     halation compile crt/crt.slangp --target $target --out fresh --no-cache; diff -r cached fresh
                   done)");
}

TEST_CASE("precompile says what the cache folder lacks, and --strict fails on it", "[cli]") {
  const WithExample box;
  box.output_of("halation precompile crt --target glsl --strict --cache-dir system");
  const auto [options, cause] =
      GENERATE(std::pair{"--cache-capacity 4K", "evicted"},
               std::pair{"--cache-dir crt/scene.png/cache", "could not be written"},
               std::pair{"--system-cache system", "only in a system cache"},
               std::pair{"--no-cache", "no cache folder"});
  const std::string command = fmt::format("halation precompile crt --target glsl {}", options);
  const CommandResult result = box.run(command);
  CHECK(result.status == 0);
  CHECK(result.out.starts_with("0 of 1 preset ready, 0 failed, 1 not in the cache folder"));
  CHECK(contains(result.err, cause));
  CHECK(box.run(command + " --strict").status == 3);
}

TEST_CASE("cache prune keeps what the presets need, and nothing else", "[cli]") {
  const WithExample box;
  box.write_preset({{}});
  const std::string options =
      GENERATE("--target glsl", "--target glsl --no-baking", "--target glsl --set GLOW=0.5 --bake");
  box.output_of("halation precompile crt --cache-dir exact " + options);
  box.output_of("halation precompile . --target all --cache-dir full");
  box.output_of("halation precompile . --cache-dir full " + options);
  box.write("full/notes.txt", "mine");
  const std::size_t before = box.files("full").size();

  box.output_of("halation pack crt --target glsl --out p.halpack");
  CHECK(box.run("halation cache prune p.halpack --cache-dir full --target glsl").status == 1);
  box.write("crt/broken.slangp", "");
  CHECK(box.run("halation cache prune crt --cache-dir full " + options).status == 1);
  CHECK(box.run("halation cache prune crt --cache-dir full").status == 2);
  CHECK(box.files("full").size() == before);

  const json pruned = json::parse(
      box.output_of("halation cache prune crt --cache-dir full --skip-broken --json " + options));
  CHECK(pruned["pruned"] == before - 1 - box.files("exact").size());
  CHECK(box.run("diff -r exact full").out == "Only in full: notes.txt\n");
  CHECK(contains(box.run("halation cache prune p.slangp --cache-dir full --target msl").err,
                 "not-cached"));
}

TEST_CASE("cache stats and verify cover system caches, and never change them", "[cli]") {
  const WithExample box;
  box.output_of("halation precompile crt --target glsl --cache-dir system");
  const std::vector<std::string> entries = box.files("system");
  const json stats =
      json::parse(box.output_of("halation cache stats --system-cache system --json"));
  CHECK(stats["entries"] == 0);
  CHECK(stats["system"][0]["entries"] == entries.size());
  box.write(entries[0], "damage");
  const CommandResult result = box.run("halation cache verify --system-cache system --json");
  CHECK(result.status == 1);
  CHECK(json::parse(result.out)["system"][0]["damaged"] == 1);
  CHECK(contains(box.run("halation cache verify --system-cache typo").err, "is not a folder"));
  box.output_of("halation cache clear --system-cache system");
  CHECK(box.files("system") == entries);
  CHECK(contains(box.output_of("halation --version"),
                 fmt::format("cache recipe {}", cache_recipe())));
}

TEST_CASE("render uses a shipped cache of a lower GLSL than the context's", "[cli][gpu]") {
  const WithExample box;
  const auto [target, backend] =
      GENERATE(std::pair{"glsl:300es", "gles"}, std::pair{"glsl:330", "gl"});
  box.output_of(fmt::format("halation precompile crt --target {} --cache-dir system", target));
  box.output_of(
      fmt::format("halation render crt/crt.slangp --input crt/scene.png --output out.png "
                  "--size 8x8 --system-cache system --backend {}",
                  backend));
  // The driver's binaries may be stored there, but no entry that a compiler of ours made.
  for (const std::string& entry : box.files("xdg/halation"))
    CHECK_FALSE(contains(box.read(entry), "glslang "));
  box.output_of("grep -rq 'glslang ' system");
}

}  // namespace
}  // namespace halation::test
