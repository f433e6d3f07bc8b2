#include "cli/json/chain_view.hpp"

#include "core/errors.hpp"
#include "core/files/path.hpp"
#include "core/text.hpp"
#include "core/unicode.hpp"
#include "loader/menu/menu.hpp"
#include "presets/formats.hpp"
#include "runtime/graph/formats.hpp"

namespace halation::json {
namespace {

using Kind = TextureSource::Kind;

std::string node_of(TextureSource source) {
  if (source.kind == Kind::History) return "input";
  return fmt::format("{}{}", source.kind == Kind::Texture ? "texture" : "pass", source.index);
}

}  // namespace

Result<ChainView> view_chain(const Context& context, const Chain::Compiled& compiled, Size input,
                             Size viewport) {
  // The budget is lifted: no image is allocated here, and a user may want to see why a chain is
  // over it.
  ASSIGN_OR_RETURN(Chain chain,
                   Chain::create(context, compiled, DeviceTraits{}, {.memory_budget = UINT64_MAX}));
  ASSIGN_OR_RETURN(const FramePlan* plan,
                   chain.plan({.input_size = input, .output_size = viewport}));
  const runtime::PassGraph graph(compiled->passes);
  ChainView view{.input = input, .viewport = viewport, .passes = {}, .menu = menu_of(*compiled)};
  for (const Step& step : plan->steps) {
    if (step.kind != Step::Kind::Draw) continue;
    if (step.program == compiled->passes.size()) {
      view.ends_with_blit |= step.image == FramePlan::kOutput;
      continue;
    }
    const PlannedImage& image = plan->images[step.image];
    PassView& pass = view.passes.emplace_back(PassView{image.size, image.format, image.levels, {}});
    const CompiledPass<AnyTarget>& code = compiled->passes[step.program];
    for (const runtime::Edge& edge : graph.inputs_of(step.program)) {
      pass.inputs.push_back({code.program->fragment.bindings.textures[edge.texture].name,
                             code.inputs.textures[edge.texture], edge});
    }
  }
  for (const PlannedImage& image : plan->images) {
    if (image.role == PlannedImage::Role::Target) view.target_bytes += runtime::bytes_of(image);
    if (image.role == PlannedImage::Role::Texture) view.texture_bytes += runtime::bytes_of(image);
  }
  return view;
}

std::vector<MenuEntry> menu_to_show(const Preset& preset, const std::optional<ChainView>& view) {
  if (view) return view->menu;
  return loader::build_menu(preset.parameters, std::vector<bool>(preset.parameters.size()));
}

std::string format_name(Format format) {
  return format == Format::Unspecified ? "output" : std::string(name_of(presets::kFormats, format));
}

std::string dot_text(std::string_view text) {
  std::string result = printable(text);
  replace_all(result, "\\", "\\\\");
  replace_all(result, "\"", "\\\"");
  return result;
}

std::string dot_header(const Preset& preset, Size input, Size viewport) {
  std::string dot = "digraph chain {\n  node [shape=box];\n";
  dot +=
      fmt::format("  input [label=\"input\\n{}x{}\", shape=ellipse];\n", input.width, input.height);
  dot += fmt::format("  output [label=\"output\\n{}x{}\", shape=ellipse];\n", viewport.width,
                     viewport.height);
  for (std::size_t i = 0; i < preset.textures.size(); ++i) {
    dot += fmt::format("  texture{} [label=\"{}\", shape=note];\n", i,
                       dot_text(preset.textures[i].name));
  }
  return dot;
}

std::string dot_graph(const Preset& preset, const ChainView& view) {
  std::string dot = dot_header(preset, view.input, view.viewport);
  for (std::size_t i = 0; i < view.passes.size(); ++i) {
    const PassView& pass = view.passes[i];
    dot += fmt::format("  pass{} [label=\"{}: {}\\n{}x{} {}\"];\n", i, i,
                       dot_text(path::stem(preset.passes[i].path)), pass.size.width,
                       pass.size.height, format_name(pass.format));
    for (const PassInput& input : pass.inputs) {
      dot += fmt::format("  {} -> pass{} [label=\"{}\"{}];\n", node_of(input.edge.source), i,
                         dot_text(input.name), input.edge.crosses_frames() ? ", style=dashed" : "");
    }
  }
  return dot + fmt::format("  pass{} -> output{};\n}}\n", view.passes.size() - 1,
                           view.ends_with_blit ? " [label=\"blit\"]" : "");
}

}  // namespace halation::json
