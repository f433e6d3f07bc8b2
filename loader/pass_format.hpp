#pragma once

#include "halation/preset.hpp"

namespace halation::loader {

/// Returns the format that a pass asks for, by its pragma, its flags and the preset's `hdr_mode`.
Format requested_format(const Preset& preset, std::size_t pass);

}  // namespace halation::loader
