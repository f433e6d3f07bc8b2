#include "runtime/graph/formats.hpp"

#include <algorithm>
#include <bit>

#include "core/errors.hpp"
#include "presets/formats.hpp"

namespace halation::runtime {

SampleType sample_type_of(Format format) { return presets::info_of(format).sample_type; }

bool can_filter(Format format, const DeviceTraits& device) {
  return sample_type_of(format) == SampleType::Float &&
         std::ranges::count(device.unfilterable_formats, format) == 0;
}

Format usable_format(Format wanted, bool filtered, const DeviceTraits& device) {
  const auto will_do = [&](Format format) {
    return std::ranges::count(device.unrenderable_formats, format) == 0 &&
           (!filtered || sample_type_of(format) != SampleType::Float || can_filter(format, device));
  };
  const presets::FormatInfo* format = &presets::info_of(wanted);
  while (!will_do(format->value) && format->fallback != format->value)
    format = &presets::info_of(format->fallback);
  return format->value;
}

Result<> check_keeps_floats(Format wanted, Format usable, const DeviceTraits& device,
                            AnyTarget target) {
  const std::string_view name = presets::info_of(wanted).name;
  const bool is_unrenderable = std::ranges::count(device.unrenderable_formats, wanted) > 0;
  if (!is_floating_point(wanted) ||
      (is_floating_point(usable) && !(is_unrenderable && name.ends_with("32_SFLOAT"))))
    return {};
  const bool is_es = target.language == Language::GlslEs;
  return error(Code::Unsupported, "the device cannot {} the float format {}{}",
               is_unrenderable ? "draw to" : "filter", name,
               is_es && is_unrenderable ? "; it lacks EXT_color_buffer_float" : "");
}

bool is_floating_point(Format format) { return presets::info_of(format).name.ends_with("SFLOAT"); }

std::uint32_t channel_count(Format format) {
  if (presets::has_alpha(format)) return 4;
  return presets::info_of(format).name.find('G') != std::string_view::npos ? 2 : 1;
}

std::uint32_t full_mip_levels(Size size) {
  return static_cast<std::uint32_t>(std::bit_width(std::max(size.width, size.height)));
}

Size size_of_level(Size size, std::uint32_t level) {
  return {std::max(size.width >> level, 1U), std::max(size.height >> level, 1U)};
}

std::uint64_t bytes_of(const PlannedImage& image) {
  std::uint64_t pixels = 0;
  for (std::uint32_t level = 0; level < image.levels; ++level) {
    const Size size = size_of_level(image.size, level);
    pixels += std::uint64_t{size.width} * size.height;
  }
  return pixels * presets::info_of(image.format).bytes_per_pixel;
}

}  // namespace halation::runtime
