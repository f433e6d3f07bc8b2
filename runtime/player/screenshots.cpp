#include "runtime/player/screenshots.hpp"

#include <algorithm>
#include <utility>

#include "core/images/codec.hpp"
#include "core/os/os.hpp"

namespace halation::runtime {
namespace {

void make_upright_and_opaque(Image& picture, bool is_flipped) {
  std::vector<std::uint8_t>& bytes = picture.pixels;
  for (std::size_t alpha = 3; alpha < bytes.size(); alpha += 4) bytes[alpha] = 255;
  const std::size_t row = std::size_t{4} * picture.size.width;
  for (std::size_t y = 0; is_flipped && y < picture.size.height / 2; ++y)
    std::swap_ranges(&bytes[y * row], &bytes[(y + 1) * row],
                     &bytes[(picture.size.height - 1 - y) * row]);
}

Result<Image> develop(Result<Image> captured, bool is_flipped, const std::string& path) {
  ASSIGN_OR_RETURN(Image picture, std::move(captured));
  make_upright_and_opaque(picture, is_flipped);
  if (path.empty()) return picture;
  ASSIGN_OR_RETURN(const std::string png, encode_png(picture, /*with_alpha=*/false));
  RETURN_IF_FAILED(os::write_atomically(path, png, /*durable=*/true));
  return picture;
}

}  // namespace

Screenshots::~Screenshots() {
  for (const Request& request : take_requests())
    request(error(Code::Cancelled, "the player was freed before it drew another frame"), false);
  for (Task<>& task : tasks_) (void)task.wait();
}

void Screenshots::request(const std::string& path, Done done) {
  const std::string file = path.empty() ? "" : os::absolute_path(path);
  if (!done) {
    done = [context = context_, file](const Result<Image>& picture) {
      if (picture) return;
      Diagnostic cause = in_file(file, picture.error());
      cause.severity = Severity::Warning;
      context.options().log(cause);
    };
  }
  Request finish = [this, file, done = std::move(done)](Result<Image> captured, bool is_flipped) {
    std::erase_if(tasks_, [](const Task<>& task) { return task.is_done(); });
    tasks_.push_back(loader::Services::of(context_).scheduler->start(
        Priority::Normal,
        [=, captured = std::move(captured)](const std::atomic<bool>& /*is_cancelled*/) mutable {
          done(catching([&] { return develop(std::move(captured), is_flipped, file); }));
          return Result<>();
        }));
  };
  const std::lock_guard lock(mutex_);
  requests_.push_back(std::move(finish));
}

std::vector<Screenshots::Request> Screenshots::take_requests() {
  const std::lock_guard lock(mutex_);
  return std::exchange(requests_, {});
}

void Screenshots::hand_to(Device& device, const Frame& frame) {
  for (Request& request : take_requests()) {
    if (frame.color_space != ColorSpace::Sdr) {
      request(error(Code::Unsupported, "a screenshot has 8 bits, and cannot hold an HDR frame"),
              false);
      continue;
    }
    device.capture([request = std::move(request), is_flipped = frame.flip](Result<Image> picture) {
      request(std::move(picture), is_flipped);
    });
  }
}

}  // namespace halation::runtime
