// pixels vulkan|gl PRESET INPUT.png WIDTH HEIGHT FRAMES
//
// Times a player's steady frames in three ways, which take turns: drawing alone, drawing from
// RGB565 into XRGB8888 in the host's memory, and that with a frame of delay. It prints JSON.
#include <atomic>
#include <cstdlib>
#include <new>

#include "bench/library_chain.hpp"
#include "bench/main.hpp"
#include "runtime/offscreen/pixel_formats.hpp"

namespace {
std::atomic<std::size_t> allocations = 0;
}

// This counts on every thread, since OpenGL draws on one of its own.
void* operator new(std::size_t size) {
  ++allocations;
  if (void* memory = std::malloc(size == 0 ? 1 : size)) return memory;
  throw std::bad_alloc();
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

namespace halation::bench {
namespace {

struct Way {
  const char* name;
  Player& player;
  std::function<Result<>(const Frame&)> draw;
  std::vector<double> times{};
  std::size_t allocations = 0;
};

// A paused frame and `wait` let the optimised chain in, even on a driver that would stall for it.
Result<> settle(Way& way, Frame frame) {
  frame.frame_time_delta = 100'000;
  for (int i = 0; i < 60; ++i) {
    frame.paused = i % 20 == 18;
    RETURN_IF_FAILED(way.draw(frame));
    RETURN_IF_FAILED(way.player.wait());
  }
  return {};
}

}  // namespace

Result<> run(const std::vector<std::string>& words) {
  if (words.size() != 7)
    return error(Code::Usage, "usage: pixels vulkan|gl PRESET INPUT.png WIDTH HEIGHT FRAMES");
  ASSIGN_OR_RETURN(const auto gpu, open_gpu(words[1]));
  ASSIGN_OR_RETURN(const Image input, read_image(words[3]));
  Frame frame{.input_size = input.size, .output_size = size_from(words[4], words[5])};
  std::vector<std::uint8_t> game(input.pixels.size() / 2);
  runtime::from_rgba(PixelFormat::Rgb565, input.pixels.data(), game.data(), game.size() / 2);
  std::vector<std::uint32_t> screen(std::size_t{frame.output_size.width} *
                                    frame.output_size.height);
  const PixelTargets pixels{
      .input = game.data(), .input_format = PixelFormat::Rgb565, .output = screen.data()};

  const Context context;
  const PlayerOptions options{.no_reload = true};
  Player alone(context, options);
  Player prompt(context, options);
  Player delayed(context, options);
  const headless::WaitOnExit wait(*gpu);
  RETURN_IF_FAILED(gpu->set_input(input));
  RETURN_IF_FAILED(gpu->set_output(frame.output_size));
  RETURN_IF_FAILED(gpu->attach(alone, gpu->handles()));
  RETURN_IF_FAILED(prompt.attach(OffscreenDevice{words[1]}));
  RETURN_IF_FAILED(delayed.attach(OffscreenDevice{words[1], true}));
  const auto draw_alone = [&](const Frame& each) {
    const Result<> drawn = gpu->submit(
        [&](const headless::Targets& targets) { return gpu->draw(alone, each, targets); });
    gpu->wait();
    return drawn;
  };
  Way ways[] = {
      {"drawing", alone, draw_alone},
      {"pixels", prompt, [&](const Frame& each) { return prompt.draw(each, pixels); }},
      {"delayed", delayed, [&](const Frame& each) { return delayed.draw(each, pixels); }}};
  for (Way& way : ways) {
    way.player.load(words[2]);
    RETURN_IF_FAILED(settle(way, frame));
  }

  // A delayed frame is still being drawn when the next turn starts, so no turn times its first
  // frames.
  constexpr std::size_t kTurn = 10;
  while (ways[0].times.size() * kTurn < std::stoul(words[6])) {
    for (Way& way : ways) {
      for (int i = 0; i < 2; ++i) RETURN_IF_FAILED(way.draw(frame));
      const std::size_t before = allocations;
      const Clock::time_point start = Clock::now();
      for (std::size_t i = 0; i < kTurn; ++i, ++frame.frame_count)
        RETURN_IF_FAILED(way.draw(frame));
      way.allocations += allocations - before;
      way.times.push_back(milliseconds_since(start) / kTurn);
    }
  }
  for (const Way& way : ways) {
    fmt::print(R"({{"way": "{}", "ms": {:.2f}, "ratio": {:.3f}, "allocations": {}}})"
               "\n",
               way.name, median(way.times), median(way.times) / median(ways[0].times),
               way.allocations);
  }
  return {};
}

}  // namespace halation::bench
