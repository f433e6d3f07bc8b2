#pragma once

#include "halation/bindings.hpp"
#include "halation/plan.hpp"

namespace halation::runtime {

SampleType sample_type_of(Format format);

bool can_filter(Format format, const DeviceTraits& device);

/// Returns `wanted`, or the nearest format that the device can draw to (and filter, if `filtered`).
Format usable_format(Format wanted, bool filtered, const DeviceTraits& device);

std::uint32_t full_mip_levels(Size size);
Size size_of_level(Size size, std::uint32_t level);

/// Returns the memory that an image's levels take.
std::uint64_t bytes_of(const PlannedImage& image);

}  // namespace halation::runtime
