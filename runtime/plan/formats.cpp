#include "runtime/plan/formats.hpp"

#include <algorithm>
#include <bit>

#include "core/text.hpp"
#include "presets/vocabulary.hpp"

namespace halation {
namespace {

Format next_best(Format format) {
  switch (format) {
    case Format::R32_SFLOAT: return Format::R16_SFLOAT;
    case Format::R32G32_SFLOAT: return Format::R16G16_SFLOAT;
    case Format::R16_SFLOAT:
    case Format::R16G16_SFLOAT:
    case Format::R32G32B32A32_SFLOAT:
    case Format::A2B10G10R10_UNORM_PACK32: return Format::R16G16B16A16_SFLOAT;
    case Format::A2B10G10R10_UINT_PACK32: return Format::R16G16B16A16_UINT;
    default: break;
  }
  // An integer output needs an integer target.
  switch (sample_type_of(format)) {
    case SampleType::Int: return Format::R32G32B32A32_SINT;
    case SampleType::Uint: return Format::R32G32B32A32_UINT;
    case SampleType::Float: break;
  }
  return Format::R8G8B8A8_UNORM;
}

std::uint32_t bytes_per_pixel(Format format) {
  // A format's name gives each channel's bits.
  std::string_view channels = name_of(kFormats, format);
  std::int64_t bits = 0;
  while (!channels.empty() && channels.front() != '_') {
    channels.remove_prefix(1);
    bits += consume_integer(channels).value_or(0);
  }
  return static_cast<std::uint32_t>(bits / 8);
}

}  // namespace

SampleType sample_type_of(Format format) {
  const std::string_view name = name_of(kFormats, format);
  if (name.find("_UINT") != std::string_view::npos) return SampleType::Uint;
  return name.ends_with("_SINT") ? SampleType::Int : SampleType::Float;
}

bool can_filter(Format format, const DeviceTraits& device) {
  return sample_type_of(format) == SampleType::Float &&
         std::ranges::count(device.unfilterable_formats, format) == 0;
}

Format usable_format(Format wanted, bool filtered, const DeviceTraits& device) {
  const auto will_do = [&](Format format) {
    return std::ranges::count(device.unrenderable_formats, format) == 0 &&
           (!filtered || sample_type_of(format) != SampleType::Float || can_filter(format, device));
  };
  Format format = wanted == Format::Unspecified ? Format::R8G8B8A8_UNORM : wanted;
  while (!will_do(format) && next_best(format) != format) format = next_best(format);
  return format;
}

std::uint32_t full_mip_levels(Size size) {
  return static_cast<std::uint32_t>(std::bit_width(std::max(size.width, size.height)));
}

std::uint64_t bytes_of(const PlannedImage& image) {
  std::uint64_t pixels = 0;
  for (std::uint32_t level = 0; level < image.levels; ++level) {
    pixels += std::uint64_t{std::max(image.size.width >> level, 1U)} *
              std::max(image.size.height >> level, 1U);
  }
  return pixels * bytes_per_pixel(image.format);
}

}  // namespace halation
