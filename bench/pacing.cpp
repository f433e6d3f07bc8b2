// pacing LIBRARY vulkan|gl PRESET INPUT.png PARAMETER
//
// Plays a game at up to 60 frames a second, with no pause and no menu. Prints, as JSON, how evenly
// the frames came: while playing, in the frame that moves a slider, after it, and at a new size.
#include <algorithm>
#include <thread>

#include "bench/library_chain.hpp"
#include "bench/main.hpp"

namespace halation::bench {
namespace {

using std::chrono::seconds;

constexpr double kLateMilliseconds = 33;
constexpr std::chrono::microseconds kRefresh{16'667};
// A heavy preset on a software driver needs this many for a median.
constexpr std::size_t kFewestFrames = 12;

class Game {
 public:
  Game(headless::Gpu& gpu, LibraryChain chain) : gpu_(gpu), chain_(std::move(chain)) {}

  LibraryChain& chain() { return chain_; }

  Result<> resize(const Image& input, Size output) {
    frame_.input_size = input.size;
    frame_.output_size = output;
    RETURN_IF_FAILED(gpu_.set_input(input));
    return gpu_.set_output(output);
  }

  // Returns the milliseconds until the frame's pixels were finished.
  Result<double> draw() {
    const auto start = Clock::now();
    ++frame_.frame_count;
    RETURN_IF_FAILED(gpu_.submit(
        [&](const headless::Targets& targets) { return chain_.draw(frame_, targets); }));
    gpu_.wait();
    const double taken = milliseconds_since(start);
    std::this_thread::sleep_until(start + kRefresh);
    frame_.frame_time_delta = static_cast<std::uint32_t>(1000 * milliseconds_since(start));
    return taken;
  }

  Result<std::string> play(seconds length) {
    std::vector<double> times;
    for (const auto end = Clock::now() + length;
         Clock::now() < end || times.size() < kFewestFrames;) {
      ASSIGN_OR_RETURN(const double taken, draw());
      times.push_back(taken);
    }
    const double usual = median(times);
    const auto late =
        std::ranges::count_if(times, [&](double each) { return each > usual + kLateMilliseconds; });
    return fmt::format(R"({{"late": {}, "longest": {}, "median": {}}})", late,
                       std::ranges::max(times), usual);
  }

 private:
  headless::Gpu& gpu_;
  LibraryChain chain_;
  Frame frame_;
};

// Doubles the width, as a console's high-resolution mode does.
Image widened(const Image& image) {
  Image wide{{2 * image.size.width, image.size.height}};
  for (auto pixel = image.pixels.begin(); pixel != image.pixels.end(); pixel += 4) {
    for (int copy = 0; copy < 2; ++copy) wide.pixels.insert(wide.pixels.end(), pixel, pixel + 4);
  }
  return wide;
}

}  // namespace

// Each part outlasts the rest after which Halation bakes again, which doubles from 1.5 seconds.
Result<> run(const std::vector<std::string>& words) {
  if (words.size() != 6)
    return error(Code::Usage, "usage: pacing LIBRARY vulkan|gl PRESET INPUT.png PARAMETER");
  ASSIGN_OR_RETURN(const auto gpu, open_gpu(words[2]));
  ASSIGN_OR_RETURN(const Image input, read_image(words[4]));
  ASSIGN_OR_RETURN(LibraryChain chain, LibraryChain::load(words[1], *gpu, words[3]));
  Game game(*gpu, std::move(chain));
  RETURN_IF_FAILED(game.resize(input, {320, 240}));
  RETURN_IF_FAILED(game.draw());
  ASSIGN_OR_RETURN(const std::string playing, game.play(seconds(4)));
  RETURN_IF_FAILED(game.chain().multiply_parameter(words[5], 0.9F));
  ASSIGN_OR_RETURN(const double moving, game.draw());
  ASSIGN_OR_RETURN(const std::string rested, game.play(seconds(5)));
  RETURN_IF_FAILED(game.resize(widened(input), {400, 300}));
  ASSIGN_OR_RETURN(const std::string resized, game.play(seconds(8)));
  fmt::print(R"({{"playing": {}, "move": {{"longest": {}}}, "slider": {}, "size": {}}})"
             "\n",
             playing, moving, rested, resized);
  return {};
}

}  // namespace halation::bench
