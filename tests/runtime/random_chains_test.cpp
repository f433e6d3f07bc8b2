// Random chains of passes with taps, drawn unbaked and optimised.
#include "runtime/chain_state.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/optimizing.hpp"
#include "tests/support/random_chain.hpp"
#include "tests/support/stage.hpp"

namespace halation::test {
namespace {

int largest_difference(const Image& left, const Image& right) {
  int largest = 0;
  for (std::size_t i = 0; i < left.pixels.size(); ++i)
    largest = std::max(largest, std::abs(left.pixels[i] - right.pixels.at(i)));
  return largest;
}

TEST_CASE("Random chains draw the same unbaked and optimised", "[random-chains]") {
  const Host host = GENERATE(Host::Vulkan, Host::Gl);
  TestStage stage(host);
  std::size_t tables = 0;
  for (const std::uint32_t seed : seeds(40)) {
    if ((seed % 2 == 0) != (host == Host::Vulkan)) continue;
    const RandomChain chain = random_chain(seed);
    Dice dice(seed);
    const Frame frame{.input_size = chain.input,
                      .output_size = chain.output,
                      .rotation = dice.pick({0U, 0U, 0U, 1U, 2U}),
                      .flip = dice.one_in(3)};
    stage.chain_options.output_alpha = dice.pick({OutputAlpha::Opaque, OutputAlpha::Shader});
    stage.set_output(chain.output);
    std::string text = chain.keys;
    for (const Shader& pass : chain.passes) text += pass.main;
    INFO("seed " << seed << "\n" << text);
    const auto play = [&] {
      for (std::uint32_t count = 0; count < 3; ++count)
        stage.draw(random_picture(chain.input, seed + count), frame);
      return stage.picture();
    };
    stage.chain_options.auto_bake = false;
    stage.use(chain.passes, chain.keys);
    const Image unbaked = play();

    stage.chain_options.auto_bake = true;
    stage.use(chain.passes, chain.keys);
    runtime::ChainState::of(*stage.chain).baker.bake_fully_at_once();
    for (const runtime::OptimizedDraw& draw : plant_draws(*stage.chain, frame).draws)
      tables += draw.is_table ? 1 : 0;
    CHECK(largest_difference(play(), unbaked) <= std::ssize(chain.passes));
    CHECK(drew_optimized(*stage.chain));
  }
  CHECK(tables > 0);
}

}  // namespace
}  // namespace halation::test
