// All the JSON that the command writes. docs/command.md describes it; fields are only ever added.
#pragma once

#include "cli/json/chain_view.hpp"
#include "cli/json/optimized_view.hpp"
#include "cli/json/render_report.hpp"
#include "halation/spirv.hpp"

namespace halation::json {

/// What a pack holds, besides any one of its presets.
struct PackView {
  std::vector<std::string> entries;
  PackSizes sizes;
};

/// Returns the report as one line of JSON, without a line break.
std::string report_json(const PresetReport& report);

/// Returns a SARIF 2.1.0 log. The diagnostics' paths should be relative.
std::string sarif_json(const Diagnostics& diagnostics);

std::string render_json(const RenderReport& report);
std::string reflection_json(const CompiledPreset<AnyTarget>& compiled);
/// Its passes are the draws of the optimised chain.
std::string reflection_json(const CompiledPreset<AnyTarget>& compiled, const OptimizedView& view);
/// `pack` is the preset's pack, if it is from one.
std::string preset_json(const Preset& preset, const std::optional<ChainView>& view,
                        const std::optional<PackView>& pack,
                        const OptimizedView* optimized = nullptr);
std::string pack_json(const PackView& pack);
std::string module_json(const spirv::Module& module);
std::string cache_json(const CacheUsage& usage);

}  // namespace halation::json
