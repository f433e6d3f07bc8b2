// frames LIBRARY|unbaked|rested|prepared vulkan|gl PRESET INPUT.png FRAMES [REST_MS]
//
// Times the first frame, from the preset's path to finished pixels, and then steady frames. A
// LIBRARY is anything with librashader's C ABI. The others use Halation's own API: `rested` times a
// chain that has optimised itself, and `prepared` leaves the time of `prepare` out of the first
// frame's. A rest after each frame gives a library the time to fill its caches.
#include <thread>

#include "bench/library_chain.hpp"
#include "bench/main.hpp"

namespace halation::bench {
namespace {

using headless::Gpu;
using Draw = std::function<Result<>(const Frame&, const headless::Targets&)>;

constexpr Size kViewport{1024, 896};

Result<Draw> load_with_library(const std::string& library, Gpu& gpu, const std::string& path) {
  ASSIGN_OR_RETURN(LibraryChain chain, LibraryChain::load(library, gpu, path));
  return Draw(std::bind_front(&LibraryChain::draw, std::move(chain)));
}

Result<> rest(Gpu& gpu, Chain& chain, Size input) {
  constexpr std::uint32_t kLongFrame = 100'000;
  while (!chain.is_fully_baked()) {
    RETURN_IF_FAILED(gpu.draw(
        chain, {.input_size = input, .output_size = kViewport, .frame_time_delta = kLongFrame}));
    RETURN_IF_FAILED(chain.prepare_all());
  }
  gpu.wait();
  return {};
}

Result<Draw> load_directly(const std::string& mode, Gpu& gpu, const std::string& path, Size input) {
  const Context context;
  ASSIGN_OR_RETURN(auto compiled, context.load(path, gpu.target(), {}, {.decode_textures = true}));
  ASSIGN_OR_RETURN(Chain made,
                   gpu.create_chain(context, std::move(compiled), {.auto_bake = mode == "rested"}));
  if (mode == "rested") RETURN_IF_FAILED(rest(gpu, made, input));
  while (mode == "prepared" && !made.is_ready()) RETURN_IF_FAILED(made.prepare());
  return Draw([&gpu, chain = std::make_shared<Chain>(std::move(made))](
                  const Frame& frame, const headless::Targets& targets) {
    return gpu.draw(*chain, frame, targets);
  });
}

}  // namespace

Result<> run(const std::vector<std::string>& words) {
  if (words.size() != 6 && words.size() != 7) {
    return error(Code::Usage,
                 "usage: frames LIBRARY|unbaked|rested|prepared vulkan|gl PRESET INPUT.png FRAMES "
                 "[REST_MS]");
  }
  const auto rest_ms = static_cast<std::uint32_t>(words.size() == 7 ? std::stoul(words[6]) : 0);
  ASSIGN_OR_RETURN(const auto gpu, open_gpu(words[2]));
  ASSIGN_OR_RETURN(const Image input, read_image(words[4]));
  RETURN_IF_FAILED(gpu->set_input(input));
  RETURN_IF_FAILED(gpu->set_output(kViewport));

  const std::string& mode = words[1];
  auto start = Clock::now();
  ASSIGN_OR_RETURN(const Draw draw, mode == "unbaked" || mode == "rested" || mode == "prepared"
                                        ? load_directly(mode, *gpu, words[3], input.size)
                                        : load_with_library(mode, *gpu, words[3]));
  if (mode == "prepared") start = Clock::now();
  double first = 0;
  std::vector<double> recording;
  std::vector<double> whole;
  for (std::size_t frame = 1; frame <= std::stoul(words[5]); ++frame) {
    Frame settings{.input_size = input.size, .output_size = kViewport, .frame_count = frame};
    settings.frame_time_delta += 1000 * rest_ms;
    const auto begun = Clock::now();
    RETURN_IF_FAILED(gpu->submit([&](const headless::Targets& targets) {
      const auto called = Clock::now();
      Result<> drawn = draw(settings, targets);
      if (frame > 1) recording.push_back(milliseconds_since(called));
      return drawn;
    }));
    gpu->wait();
    if (frame == 1) first = milliseconds_since(start);
    if (frame > 1) whole.push_back(milliseconds_since(begun));
    std::this_thread::sleep_for(std::chrono::milliseconds(rest_ms));
  }
  fmt::print("{} {} {}\n", first, median(recording), median(whole));
  return {};
}

}  // namespace halation::bench
