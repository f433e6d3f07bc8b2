#pragma once

#include "halation/bindings.hpp"
#include "halation/plan.hpp"

namespace halation::runtime {

SampleType sample_type_of(Format format);

bool can_filter(Format format, const DeviceTraits& device);

/// Returns `wanted`, or the nearest format that the device can draw to (and filter, if `filtered`).
Format usable_format(Format wanted, bool filtered, const DeviceTraits& device);

/// Fails if `usable`, which `usable_format` gave, would clamp the floats of `wanted`, or round them
/// for any other reason than filtering.
Result<> check_keeps_floats(Format wanted, Format usable, const DeviceTraits& device,
                            AnyTarget target);

/// Returns whether a format holds floating-point numbers, and so perhaps infinities.
bool is_floating_point(Format format);

std::uint32_t channel_count(Format format);

std::uint32_t full_mip_levels(Size size);
Size size_of_level(Size size, std::uint32_t level);

/// Returns the memory that an image's levels take.
std::uint64_t bytes_of(const PlannedImage& image);

}  // namespace halation::runtime
