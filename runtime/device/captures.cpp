#include "runtime/device/captures.hpp"

#include <algorithm>
#include <utility>

#include "runtime/graph/transforms.hpp"

namespace halation::runtime {
namespace {

Result<Image> read_area(const Result<PendingImage>& pending, Rect area) {
  RETURN_IF_FAILED(pending);
  ASSIGN_OR_RETURN(const Image whole, (*pending)());
  const std::size_t pitch = std::size_t{4} * whole.size.width;
  const std::size_t first =
      static_cast<std::size_t>(area.y) * pitch + 4 * static_cast<std::size_t>(area.x);
  return image_of_rows(&whole.pixels[first], pitch, area.size);
}

}  // namespace

// The copy has the output's size, since a shader may go by the position of its pixel.
CapturePlan with_capture(FramePlan plan) {
  const auto last = std::find_if(plan.steps.rbegin(), plan.steps.rend(), draws_to_output);
  const Size size = plan.images[FramePlan::kOutput].size;
  Step twin = *last;
  twin.image = static_cast<std::uint32_t>(plan.images.size());
  twin.scissor = {0, 0, size};
  // Direct3D 12 has a descriptor for each input, which must not be written again once it is bound.
  twin.first_input = static_cast<std::uint32_t>(plan.inputs.size());
  for (std::uint32_t i = 0; i < twin.input_count; ++i)
    plan.inputs.push_back(plan.inputs[last->first_input + i]);
  plan.images.push_back({PlannedImage::Role::Target, size});
  plan.steps.insert(last.base(), twin);
  return {std::move(plan), clipped(twin.viewport, size)};
}

Captures::~Captures() {
  collect(UINT64_MAX);
  fail(error(Code::Cancelled, "the player was detached before it drew another frame"));
}

void Captures::begin(Backend& backend, Handle image, Rect area, std::uint64_t frame) {
  // The frame is recorded, so from here on a failure must not throw.
  auto pixels = catching([&] { return backend.begin_read(image); });
  copies_.push_back({std::move(image), std::move(pixels), area, frame, std::exchange(wanted_, {})});
}

void Captures::fail(const Diagnostic& cause) {
  for (const Done& done : std::exchange(wanted_, {})) done(cause);
}

void Captures::collect(std::uint64_t frame) {
  while (!copies_.empty() && copies_.front().ready_at <= frame) {
    const Copy copy = std::move(copies_.front());
    copies_.erase(copies_.begin());
    for (const Done& done : copy.requests) done(catching(read_area, copy.pixels, copy.area));
  }
}

void Captures::abandon() {
  for (Copy& copy : copies_) {
    for (const Done& done : std::exchange(copy.requests, {}))
      done(error(Code::GpuError, "the device was lost"));
  }
}

}  // namespace halation::runtime
