// SPIRV-Headers' scoped enumerations, as halation::spv.
//
// glslang and SPIRV-Cross each bring a different header with the same guard and the same namespace.
// Keeping ours apart lets one file use both, and keeps one definition to each name.
#pragma once

#pragma push_macro("spirv_HPP")
#pragma push_macro("SPV_VERSION")
#pragma push_macro("SPV_REVISION")
#undef spirv_HPP
#undef SPV_VERSION
#undef SPV_REVISION

namespace halation {
#include <spirv/unified1/spirv.hpp11>
}

#undef spirv_HPP
#undef SPV_VERSION
#undef SPV_REVISION
#pragma pop_macro("spirv_HPP")
#pragma pop_macro("SPV_VERSION")
#pragma pop_macro("SPV_REVISION")
