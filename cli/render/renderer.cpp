#include "cli/render/renderer.hpp"

#include <cstring>

namespace halation::cli {
namespace {

template <class Sample>
FloatImage convert(const headless::Pixels& pixels, float unit) {
  FloatImage image{pixels.size};
  image.pixels.resize(std::size_t{pixels.size.width} * pixels.size.height);
  for (std::size_t i = 0; i < image.pixels.size() * 4; ++i) {
    Sample sample{};
    std::memcpy(&sample, &pixels.bytes[i * sizeof sample], sizeof sample);
    image.pixels[i / 4][i % 4] = static_cast<float>(sample) / unit;
  }
  return image;
}

}  // namespace

FloatImage to_floats(const headless::Pixels& pixels) {
  switch (pixels.format) {
    case Format::R32G32B32A32_SFLOAT: return convert<float>(pixels, 1);
    case Format::R32G32B32A32_UINT: return convert<std::uint32_t>(pixels, 1);
    case Format::R32G32B32A32_SINT: return convert<std::int32_t>(pixels, 1);
    default: return convert<std::uint8_t>(pixels, 255);
  }
}

Result<> Renderer::show(const Image& picture, const Frame& frame) {
  const Frame last = std::exchange(frame_, frame);
  frame_.frame_count = last.frame_count;
  frame_.swap_count = last.swap_count;
  return gpu_->set_input(picture);
}

void Renderer::restart() { frame_.frame_count = frame_.swap_count = 0; }

Result<> Renderer::draw(const std::function<Result<>()>& drawn) {
  ++frame_.frame_count;
  for (std::uint32_t subframe = 1; subframe <= frame_.total_subframes; ++subframe) {
    frame_.current_subframe = subframe;
    ++frame_.swap_count;
    Frame frame = frame_;
    frame.clear_history = frame.swap_count == 1;
    frame.repeats_input = subframe > 1;
    RETURN_IF_FAILED(draw_to(chain_, frame, screen_format()));
    if (examine) RETURN_IF_FAILED(examine());
    if (plain_) RETURN_IF_FAILED(draw_to(*plain_, frame, screen_format()));
    if (drawn) RETURN_IF_FAILED(drawn());
  }
  return {};
}

Result<> Renderer::redraw() {
  Frame frame = frame_;
  frame.paused = true;
  RETURN_IF_FAILED(draw_to(chain_, frame, screen_format()));
  gpu_->wait();
  return {};
}

Result<headless::Pixels> Renderer::read_pass(std::uint32_t pass, Size size, Format format,
                                             bool reruns) {
  Frame frame = reruns ? frame_ : Frame{.input_size = frame_.input_size};
  frame.output_size = size;
  frame.show_pass = pass;
  frame.reruns_shown_pass = reruns;
  RETURN_IF_FAILED(draw_to(chain_, frame, format));
  return gpu_->read_pixels();
}

Result<> Renderer::draw_to(Chain& chain, const Frame& frame, Format format) {
  if (const std::pair wanted{frame.output_size, format}; output_ != wanted) {
    RETURN_IF_FAILED(gpu_->reset_output(headless::filled(frame.output_size, format)));
    output_ = wanted;
  }
  return gpu_->draw(chain, frame);
}

Format Renderer::screen_format() const {
  return frame_.color_space == ColorSpace::Sdr ? Format::R8G8B8A8_UNORM
                                               : Format::R32G32B32A32_SFLOAT;
}

}  // namespace halation::cli
