#include "runtime/device/headless.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "presets/formats.hpp"
#include "targets/languages.hpp"

namespace halation::headless {
namespace {

void swap_red_and_blue(std::vector<std::uint8_t>& bytes) {
  for (std::size_t i = 0; i < bytes.size(); i += 4) std::swap(bytes[i], bytes[i + 2]);
}

}  // namespace

std::string api_names() {
  const auto names = names_in(kApis);
  return fmt::format("{} or {}", fmt::join(names.begin(), names.end() - 1, ", "), names.back());
}

Result<std::unique_ptr<Gpu>> Gpu::open(Api api, [[maybe_unused]] const GpuOptions& options) {
  if constexpr (HALATION_VULKAN) {
    if (api == Api::Vulkan) return open_vulkan(options);
  }
  if constexpr (HALATION_OPENGL) {
    if (api == Api::Gl || api == Api::Gles) return open_gl(api, options);
  }
  if constexpr (HALATION_D3D11) {
    if (api == Api::D3D11) return open_d3d11(options);
  }
  if constexpr (HALATION_D3D12) {
    if (api == Api::D3D12) return open_d3d12(options);
  }
  if constexpr (HALATION_METAL) {
    if (api == Api::Metal) return open_metal(options);
  }
  return error(Code::Unsupported, "this build of Halation has no {} backend", name_of(kApis, api));
}

std::size_t row_bytes(Size size, Format format) {
  return std::size_t{presets::info_of(format).bytes_per_pixel} * size.width;
}

Pixels filled(Size size, Format format, std::uint8_t fill) {
  return {size, format, std::vector(row_bytes(size, format) * size.height, fill)};
}

Result<> Gpu::set_input(const Image& image) {
  if (!is_bgra_) return upload_input(image);
  Image swapped = image;
  swap_red_and_blue(swapped.pixels);
  return upload_input(swapped);
}

Result<> Gpu::reset_output(const Pixels& pixels) {
  RETURN_IF_FAILED(make_output(pixels));
  next_read_ = {next_read_.slot, pixels.size, pixels.format};
  return {};
}

Result<> Gpu::set_output(Size size, std::uint8_t fill) {
  return reset_output(filled(size, Format::R8G8B8A8_UNORM, fill));
}

Result<Readback> Gpu::begin_read() {
  next_read_.slot = 1 - next_read_.slot;
  RETURN_IF_FAILED(copy_output(next_read_));
  return next_read_;
}

Result<Pixels> Gpu::finish_read(const Readback& copy) {
  Pixels pixels{copy.size, copy.format};
  const std::size_t length = row_bytes(copy.size, copy.format);
  pixels.bytes.reserve(length * copy.size.height);
  RETURN_IF_FAILED(finish_read(copy, [&](const std::uint8_t* row, std::size_t pitch) {
    for (std::uint32_t y = 0; y < copy.size.height; ++y, row += pitch)
      pixels.bytes.insert(pixels.bytes.end(), row, row + length);
  }));
  if (is_bgra(copy.format)) swap_red_and_blue(pixels.bytes);
  return pixels;
}

Result<Pixels> Gpu::read_pixels() {
  const Readback copy{kReadSlots - 1, next_read_.size, next_read_.format};
  RETURN_IF_FAILED(copy_output(copy));
  return finish_read(copy);
}

Result<Image> Gpu::read_output() {
  ASSIGN_OR_RETURN(Pixels pixels, read_pixels());
  return Image{pixels.size, std::move(pixels.bytes)};
}

AnyTarget Gpu::target_for(const Preset& preset) const {
  return targets::best_target(targets_, preset.packed_targets);
}

Result<> Gpu::find_targets() {
  ASSIGN_OR_RETURN(const auto backend, create_backend());
  targets_ = backend->runnable_targets();
  return {};
}

Result<> Gpu::draw(Chain& chain, const Frame& frame) {
  return submit([&](const Targets& targets) { return draw(chain, frame, targets); });
}

Image scrolled(Image image, std::uint64_t pixels) {
  const auto length = static_cast<std::ptrdiff_t>(image.size.width) * 4;
  const auto shift = static_cast<std::ptrdiff_t>(pixels % image.size.width * 4);
  for (auto row = image.pixels.begin(); row != image.pixels.end(); row += length) {
    std::rotate(row, row + length - shift, row + length);
  }
  return image;
}

}  // namespace halation::headless
