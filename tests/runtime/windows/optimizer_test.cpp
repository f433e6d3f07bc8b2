// A chain swaps FXC's optimised code in for the unoptimised, so both must draw the right picture.
#include <set>

#include "core/unicode.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/random_program.hpp"
#include "tests/support/stage.hpp"

namespace halation::test {
namespace {

TEST_CASE("Random programs draw what their arithmetic says, with and without FXC's optimiser",
          "[fxc-programs]") {
  TestStage stage(ANY_BACKEND(Host::D3D11));
  const Context context = uncached_context();
  const AnyTarget hlsl = stage.gpu->target();
  const std::vector<std::uint32_t> all = seeds(40);
  std::set<std::uint32_t> uncompiled;
  for (const std::uint32_t seed : all) {
    const RandomProgram program = random_program(seed, {4, 4});
    const std::string path = stage.write(fmt::format("{}.slang", seed), program.shader);
    // Without a cache, the first frame of HLSL is never optimised. Bytecode always is.
    for (const AnyTarget target : {hlsl, AnyTarget(Dxbc{hlsl.version})}) {
      INFO("seed " << seed << " as " << to_string(target));
      stage.gpu->wait();
      try {
        stage.chain = must(stage.gpu->create_chain(context, must(context.load(path, target)),
                                                   stage.chain_options));
        stage.draw(gradient({1, 1}));
        CHECK(stage.picture().pixels == program.picture.pixels);
      } catch (const std::runtime_error& failure) {
        // FXC fails inside on about one such program in 70, as docs/targets.md says.
        INFO(failure.what());
        CHECK(contains(fold_case(failure.what()), "internal error"));
        uncompiled.insert(seed);
      }
    }
  }
  fmt::print("{} programs, {} that FXC could not compile\n", all.size(), uncompiled.size());
  CHECK(uncompiled.size() <= 2 + all.size() / 50);
}

TEST_CASE("A loop keeps what it writes to an array just before a break", "[fxc-programs]") {
  TestStage stage(ANY_BACKEND(Host::D3D11));
  for (const char* loop : {"for (i = 0; i <= x && cells[1] < 7; ++i)", "while (++i, i <= x)"}) {
    const Shader shader{
        .main = fmt::format("int x = int(gl_FragCoord.x), i = -1, cells[2] = int[](1, 0);\n"
                            "{} {{ if (i == 2) {{ cells = int[](x + 5, 6); break; }} }}\n"
                            "FragColor = vec4(cells[0], cells[1], 0, 255) / 255.0;",
                            loop)};
    const Image picture = stage.render({shader}, "", gradient({4, 4}));
    CHECK(pixel(picture, 1, 0) == Color{1, 0, 0, 255});
    CHECK(pixel(picture, 3, 0) == Color{8, 6, 0, 255});
  }
}

}  // namespace
}  // namespace halation::test
