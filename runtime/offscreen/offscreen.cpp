#include "runtime/offscreen/offscreen.hpp"

#include <algorithm>
#include <utility>

#include "core/limits.hpp"
#include "runtime/offscreen/pixel_formats.hpp"
#include "runtime/player/screen.hpp"

namespace halation::runtime {
namespace {

bool has_pixels(Size size) { return size.width > 0 && size.height > 0; }

// Returns the pitch to use, if the host's memory can be what it is said to be.
Result<std::size_t> checked_pitch(const char* image, Size size, std::size_t pitch,
                                  PixelFormat format) {
  if (format < PixelFormat::Xrgb8888 || format > PixelFormat::Rgba32)
    return error(Code::BadArgument, "the {}'s pixel format is out of range", image);
  if (std::max(size.width, size.height) > limits::kImageSide) {
    return error(Code::Limit, "an {} of {}x{} passes the limit of {} a side", image, size.width,
                 size.height, limits::kImageSide);
  }
  const std::size_t row = size.width * bytes_per_pixel(format);
  if (pitch == 0 || pitch >= row) return std::max(pitch, row);
  return error(Code::BadArgument, "the {}'s pitch is {}, but a row of {} pixels takes {} bytes",
               image, pitch, size.width, row);
}

}  // namespace

Result<std::unique_ptr<Offscreen>> Offscreen::open(const OffscreenDevice& device) {
  const auto open_on = [&](headless::Api api) { return open(api, device.delays_frame); };
  if (device.backend.empty()) return headless::first_that_works(open_on);
  if (const auto api = value_of(headless::kApis, device.backend)) return open_on(*api);
  return error(Code::BadArgument, "the backend must be {}, not '{}'", headless::api_names(),
               device.backend);
}

Result<std::unique_ptr<Offscreen>> Offscreen::open(headless::Api api, bool delays_frame) {
  auto offscreen = std::make_unique<Offscreen>();
  offscreen->delays_frame_ = delays_frame;
  if (api == headless::Api::Gl || api == headless::Api::Gles) {
    ASSIGN_OR_RETURN(offscreen->thread_, DeviceThread::start());
  }
  const auto open_gpu = [&]() -> Result<> {
    ASSIGN_OR_RETURN(offscreen->gpu_, headless::Gpu::open(api));
    // A backend wants an input even for a frame that has no picture.
    return offscreen->gpu_->set_input({{1, 1}, std::vector<std::uint8_t>(4)});
  };
  RETURN_IF_FAILED(result_on(*offscreen, [&] { return catching(open_gpu); }));
  return offscreen;
}

Offscreen::~Offscreen() {
  run([this] { gpu_.reset(); });
}

void Offscreen::run(const std::function<void()>& body) { thread_ ? thread_->run(body) : body(); }

Result<> Offscreen::draw(Screen& screen, Frame frame, const PixelTargets& given) {
  PixelTargets targets = given;
  ASSIGN_OR_RETURN(targets.input_pitch,
                   checked_pitch("input", frame.input_size, given.input_pitch, given.input_format));
  ASSIGN_OR_RETURN(targets.output_pitch, checked_pitch("output", frame.output_size,
                                                       given.output_pitch, given.output_format));
  if (frame.input_layer) return error(Code::BadArgument, "pixels in memory have no layers");
  if (!has_pixels(frame.output_size)) return {};
  if (targets.output == nullptr)
    return error(Code::BadArgument, "a frame needs memory for its output");

  // Before the first input, the size is zero and the picture is black.
  if (targets.input == nullptr) frame.input_size = input_.size;
  if (targets.input != nullptr && has_pixels(frame.input_size))
    RETURN_IF_FAILED(upload(frame.input_size, targets));
  if (output_size_ != frame.output_size) {
    last_frame_.reset();
    output_size_ = {};
    RETURN_IF_FAILED(gpu_->set_output(frame.output_size));
    output_size_ = frame.output_size;
  }
  frame.input_format = Format::R8G8B8A8_UNORM;
  frame.clear_output = true;
  frame.srgb_output = false;
  const auto record = [&](const headless::Targets& images) -> Result<> {
    const HostTargets own = gpu_->own_targets(images);
    RETURN_IF_FAILED(screen.draw(frame, &own));
    return {};
  };
  RETURN_IF_FAILED(gpu_->submit(std::cref(record)));
  RETURN_IF_FAILED(download(targets));
  // An idle widget may not draw again for a long time.
  if (screen.device().has_captures()) {
    gpu_->wait();
    screen.device().finish_captures();
  }
  return {};
}

Result<> Offscreen::upload(Size size, const PixelTargets& targets) {
  const std::size_t row = std::size_t{4} * size.width;
  input_.size = {};
  input_.pixels.resize(row * size.height);
  for (std::size_t y = 0; y < size.height; ++y) {
    to_rgba(targets.input_format,
            static_cast<const std::uint8_t*>(targets.input) + y * targets.input_pitch,
            &input_.pixels[y * row], size.width);
  }
  input_.size = size;
  const Result<> uploaded = gpu_->set_input(input_);
  if (!uploaded) input_.size = {};
  return uploaded;
}

Result<> Offscreen::download(const PixelTargets& targets) {
  const std::optional<headless::Readback> earlier = std::exchange(last_frame_, std::nullopt);
  ASSIGN_OR_RETURN(const headless::Readback copy, gpu_->begin_read());
  if (delays_frame_) last_frame_ = copy;
  const auto write = [&](const std::uint8_t* rows, std::size_t pitch) {
    for (std::size_t y = 0; y < output_size_.height; ++y) {
      from_rgba(targets.output_format, rows + y * pitch,
                static_cast<std::uint8_t*>(targets.output) + y * targets.output_pitch,
                output_size_.width);
    }
  };
  return gpu_->finish_read(earlier.value_or(copy), std::cref(write));
}

}  // namespace halation::runtime
