#include "runtime/device/headless.hpp"

#include <algorithm>

#include "presets/formats.hpp"
#include "targets/languages.hpp"

namespace halation::headless {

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
  return error(Code::Unsupported, "this build of Halation has no {} backend", name_of(kApis, api));
}

Pixels filled(Size size, Format format, std::uint8_t fill) {
  const std::size_t pixel_bytes = presets::info_of(format).bytes_per_pixel;
  return {size, format, std::vector(pixel_bytes * size.width * size.height, fill)};
}

Result<> Gpu::set_output(Size size, std::uint8_t fill) {
  return reset_output(filled(size, Format::R8G8B8A8_UNORM, fill));
}

Result<Pixels> Gpu::read_pixels() {
  ASSIGN_OR_RETURN(const Readback readback, begin_read());
  return readback();
}

Result<Image> Gpu::read_output() {
  ASSIGN_OR_RETURN(Pixels pixels, read_pixels());
  return Image{pixels.size, std::move(pixels.bytes)};
}

AnyTarget Gpu::target_for(const Preset& preset) const {
  return targets::best_target(targets_, preset.packed_targets);
}

Result<> Gpu::find_targets(const runtime::NewBackend& backend) {
  RETURN_IF_FAILED(backend);
  targets_ = (*backend)->runnable_targets();
  return {};
}

Result<> Gpu::draw(Chain& chain, const Frame& frame) {
  return submit([&](const Targets& targets) { return draw(chain, frame, targets); });
}

void swap_red_and_blue(std::vector<std::uint8_t>& bytes) {
  for (std::size_t i = 0; i < bytes.size(); i += 4) std::swap(bytes[i], bytes[i + 2]);
}

Image scrolled(Image image, std::uint64_t pixels) {
  const auto row_bytes = static_cast<std::ptrdiff_t>(image.size.width) * 4;
  const auto shift = static_cast<std::ptrdiff_t>(pixels % image.size.width * 4);
  for (auto row = image.pixels.begin(); row != image.pixels.end(); row += row_bytes) {
    std::rotate(row, row + row_bytes - shift, row + row_bytes);
  }
  return image;
}

}  // namespace halation::headless
