#include "runtime/graph/labels.hpp"

#include <fmt/core.h>

#include "core/files/path.hpp"

namespace halation::runtime {
namespace {

std::string label_of_pass(const Preset& preset, std::size_t pass) {
  return fmt::format("pass {} ({})", pass, path::name(preset.passes[pass].path));
}

void append(std::string& list, const char* start, const std::string& item) {
  list += (list.empty() ? start : " and ") + item;
}

}  // namespace

Labels Labels::of(const Preset& preset, const RenderGraph& graph) {
  Labels labels;
  for (std::size_t pass = 0; pass < preset.passes.size(); ++pass)
    labels.programs.push_back(label_of_pass(preset, pass));
  labels.programs.emplace_back("Halation's copy");
  labels.programs.resize(std::max(graph.programs.size(), labels.programs.size()));
  for (const Node& node : graph.nodes) {
    std::string& label = labels.programs[node.program];
    if (!label.empty()) continue;
    for (const std::uint32_t pass : node.source_passes)
      append(label, "optimised from ", label_of_pass(preset, pass));
  }
  for (const Texture& texture : preset.textures)
    labels.textures.push_back(
        fmt::format("texture {} ({})", texture.name, path::name(texture.path)));
  return labels;
}

std::string Labels::of_image(const FramePlan& plan, std::uint32_t image) const {
  if (const PlannedImage& planned = plan.images[image]; planned.role == PlannedImage::Role::Texture)
    return textures[planned.texture];
  if (image == FramePlan::kLayer) return "the input's layer";
  std::string label;
  for (const Step& step : plan.steps) {
    if (step.kind == Step::Kind::Draw && step.image == image && step.level == 0 &&
        step.program < programs.size())
      append(label, "output of ", programs[step.program]);
  }
  return label;
}

}  // namespace halation::runtime
