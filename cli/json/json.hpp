// All the JSON that the command writes. docs/command.md describes it; fields are only ever added.
#pragma once

#include "cli/json/chain_view.hpp"
#include "spirv/module.hpp"

namespace halation::cli {

/// One line, without its line break.
std::string report_json(const PresetReport& report);

std::string reflection_json(const CompiledPreset<AnyTarget>& compiled);
/// `entries` are those of the preset's pack, if it is from one.
std::string preset_json(const Preset& preset, const std::optional<ChainView>& view,
                        const std::vector<std::string>& entries);
std::string pack_json(const std::vector<std::string>& entries);
std::string module_json(const spirv::Module& module);
std::string cache_json(const CacheUsage& usage);

}  // namespace halation::cli
