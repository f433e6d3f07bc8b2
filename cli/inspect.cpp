#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/common.hpp"
#include "cli/json/json.hpp"
#include "core/files/path.hpp"
#include "core/files/snapshot.hpp"
#include "core/limits.hpp"
#include "presets/vocabulary.hpp"
#include "spirv/describe.hpp"

namespace halation::cli {
namespace {

using json::ChainView;
using json::PackView;

void print_sizes(const PackSizes& sizes) {
  print_line("Size: {}", describe_bytes(sizes.total));
  const auto print_part = [](const std::string& kind, std::uint64_t bytes) {
    print_line("  {:<24} {:>10}", kind, describe_bytes(bytes));
  };
  for (const auto& [target, bytes] : sizes.code) print_part("code for " + target, bytes);
  print_part("textures", sizes.textures);
  print_part("presets", sizes.presets);
}

// Returns whether the error means that a shader reads something that only a preset can supply.
bool needs_preset(const Diagnostic& error) {
  return error.code == Code::UnknownSampler || error.code == Code::UnknownUniform ||
         error.code == Code::NotDrawnYet;
}

void print_module(const spirv::Module& module) {
  for (const std::string& line : describe(module)) print_line("{}", line);
}

void print_menu(const std::vector<MenuEntry>& menu, bool knows_use) {
  bool is_gap_due = false;
  for (const MenuEntry& each : menu) {
    const bool is_heading = each.kind == ParameterKind::Heading;
    is_gap_due |= is_heading && each.group.empty();
    if (is_heading && each.label.empty()) continue;
    if (std::exchange(is_gap_due, false)) fmt::print("\n");
    const char* const indent = each.group.empty() ? "  " : "    ";
    if (is_heading) {
      print_line("{}{}", indent, each.label);
      continue;
    }
    const std::string range =
        each.kind == ParameterKind::Switch
            ? "0 or 1"
            : fmt::format("{} to {} by {}", each.minimum, each.maximum, each.step);
    print_line("{}{:<24} {:<8} {}: {}{}{}", indent, each.name, each.value, range, each.label,
               each.is_changed ? fmt::format(" (changed from {})", each.reset_value) : "",
               knows_use && !each.is_used ? " (unused)" : "");
  }
}

void print_preset(const Preset& preset, const std::optional<ChainView>& view) {
  const std::string_view folder = path::folder(preset.path);
  print_line("Passes{}:",
             view ? fmt::format(", from {}x{} to {}x{}", view->input.width, view->input.height,
                                view->viewport.width, view->viewport.height)
                  : "");
  for (std::size_t i = 0; i < preset.passes.size(); ++i) {
    const Pass& pass = preset.passes[i];
    print_line("  {:>3}  {}{}", i, path::relative(folder, pass.path),
               pass.name.empty() ? "" : " as " + pass.name);
    if (!view) continue;
    const json::PassView& shape = view->passes[i];
    print_line("       {}x{} {}{}{}{}", shape.size.width, shape.size.height,
               json::format_name(shape.format), shape.levels > 1 ? " with mipmaps" : "",
               shape.inputs.empty() ? "" : ", reads ", fmt::join(names_in(shape.inputs), ", "));
  }
  if (view && view->ends_with_blit) print_line("       then a blit to the output");
  if (view)
    fmt::print("\nMemory: {} of render targets, {} of textures\n",
               describe_bytes(view->target_bytes), describe_bytes(view->texture_bytes));
  if (!preset.textures.empty()) fmt::print("\nTextures:\n");
  for (const Texture& texture : preset.textures) {
    print_line("  {:<24} {} ({}, {}{})", texture.name, path::relative(folder, texture.path),
               texture.linear ? "linear" : "nearest", name_of(presets::kWraps, texture.wrap),
               texture.mipmap ? ", mipmaps" : "");
  }
  if (!preset.parameters.empty()) fmt::print("\nParameters:\n");
  print_menu(json::menu_to_show(preset, view), view.has_value());
}

void print_optimized(const Preset& preset, const json::OptimizedView& view) {
  const auto [input, viewport, passes, is_turned] = view.chain.optimized.sizes;
  print_line("Draws, from {}x{} to {}x{}:", input.width, input.height, viewport.width,
             viewport.height);
  double old_total = 0;
  double total = 0;
  for (std::size_t i = 0; i < view.draws.size(); ++i) {
    const json::DrawView& draw = view.draws[i];
    std::vector<std::string> sources;
    for (const std::uint32_t pass : draw.source_passes)
      sources.push_back(fmt::format("pass {} ({})", pass, path::stem(preset.passes[pass].path)));
    print_line("  {:>3}  {}{}{}", i, fmt::join(sources, " fused with "),
               sources.empty() ? "" : ": ", draw.explanation);
    const std::string cost =
        !draw.is_redrawn ? ", drawn once"
        : draw.cost == 0 ? ""
        : draw.old_cost == 0 || draw.old_cost == draw.cost
            ? fmt::format(", costs {:.0f}", draw.cost)
            : fmt::format(", costs {:.0f} instead of {:.0f}", draw.cost, draw.old_cost);
    print_line("       {}x{} {}{}{}", draw.output.size.width, draw.output.size.height,
               json::format_name(draw.output.format), draw.output.levels > 1 ? " with mipmaps" : "",
               cost);
    old_total += draw.old_cost;
    total += draw.cost;
  }
  if (!view.dropped_passes.empty())
    fmt::print("\nNot drawn, since the picture does not need them: passes {}\n",
               fmt::join(view.dropped_passes, ", "));
  // A pass that was left unread has no price.
  if (old_total > 0) {
    fmt::print(
        "\nCost: {:.0f} instead of {:.0f} operations for each pixel of the viewport, by the "
        "model\n",
        total, old_total);
  }
  print_line("Memory: {} of render targets", describe_bytes(view.target_bytes));
}

struct Inspect {
  void declare(Arguments& arguments) {
    arguments.add("file", "FILE", path, "A preset, a .slang shader, a .spv module or a pack");
    arguments.add_flag("--json", json, "Print JSON");
    arguments.add_flag("--dot", dot, "Print the chain as a Graphviz graph");
    arguments.add_flag("--optimize", optimizes,
                       "Show what the optimiser moves where, and what that saves");
    arguments.add("--set", "NAME=VALUE", assignments, "A parameter's value");
    arguments.add("--input-size", "WxH", input_size, "The game's size (default: 320x240)");
    arguments.add("--size,--viewport", "WxH", viewport_size,
                  "The viewport's size (default: 1920x1080)");
    common.declare(arguments);
  }

  Result<> inspect_module(const Context& context) const {
    if (dot || optimizes)
      return usage_error("--dot and --optimize show a preset's chain, and a module has none");
    ASSIGN_OR_RETURN(const std::string bytes,
                     read_file(*context.options().files, path, limits::kShaderBytes));
    const auto module = spirv::Module::read_bytes(bytes);
    if (!module) return in_file(path, module.error());
    json ? fmt::print("{}", json::module_json(*module)) : print_module(*module);
    return {};
  }

  // Returns nothing if the file is not a pack.
  std::optional<PackView> view_pack(const Context& context) const {
    const auto entries = context.pack_entries(path);
    if (!entries) return std::nullopt;
    const auto sizes = context.pack_sizes(path);
    return sizes ? std::optional(PackView{*entries, *sizes}) : std::nullopt;
  }

  Result<> inspect_pack(const PackView& pack) const {
    if (dot || optimizes)
      return usage_error("the pack holds {} presets; choose one with --entry", pack.entries.size());
    if (json) {
      fmt::print("{}", json::pack_json(pack));
      return {};
    }
    print_line("A pack of {}; choose one with --entry:", count_of(pack.entries.size(), "preset"));
    for (const std::string& entry : pack.entries) print_line("  {}", entry);
    print_sizes(pack.sizes);
    return {};
  }

  Result<runtime::ShippedSizes> sizes() const {
    ASSIGN_OR_RETURN(const Size input, parse_size(input_size));
    ASSIGN_OR_RETURN(const Size viewport, parse_size(viewport_size));
    return runtime::ShippedSizes{input, viewport};
  }

  static Result<Chain::Compiled> compile(const Context& context, const Preset& preset) {
    const AnyTarget target =
        preset.packed_targets.empty() ? Spirv{} : preset.packed_targets.front();
    ASSIGN_OR_RETURN(auto compiled, context.compile(preset, target,
                                                    {.decode_textures = true,
                                                     .progress = progress_bar("Compiling")}));
    return share(std::move(compiled));
  }

  Result<ChainView> view_of(const Context& context, const Preset& preset) const {
    ASSIGN_OR_RETURN(const runtime::ShippedSizes frame, sizes());
    ASSIGN_OR_RETURN(const Chain::Compiled compiled, compile(context, preset));
    return json::view_chain(context, compiled, frame.input, frame.viewport);
  }

  Result<> inspect_optimized(const Context& context, const Preset& preset) const {
    ASSIGN_OR_RETURN(const runtime::ShippedSizes frame, sizes());
    ASSIGN_OR_RETURN(const Chain::Compiled compiled, compile(context, preset));
    ASSIGN_OR_RETURN(auto chain, runtime::optimize_for_sizes(context, compiled, frame));
    const json::OptimizedView view(std::move(chain));
    if (json) {
      ASSIGN_OR_RETURN(const ChainView plain,
                       json::view_chain(context, compiled, frame.input, frame.viewport));
      fmt::print("{}", json::preset_json(preset, plain, {}, &view));
    } else {
      dot ? fmt::print("{}", json::dot_graph(preset, view)) : print_optimized(preset, view);
    }
    return {};
  }

  Result<> run() const {
    if (json && dot) return usage_error("choose --json or --dot, not both");
    ASSIGN_OR_RETURN(const Context context, common.context());
    if (path::extension(path) == ".spv") return inspect_module(context);
    ASSIGN_OR_RETURN(const OpenOptions options, common.open_options());
    auto preset = context.open(path, options);
    const auto pack = preset && preset->packed_targets.empty() ? std::nullopt : view_pack(context);
    if (pack && pack->entries.size() > 1 && options.entry.empty()) return inspect_pack(*pack);
    RETURN_IF_FAILED(preset);
    RETURN_IF_FAILED(set_parameters(*preset, assignments));
    if (optimizes) return inspect_optimized(context, *preset);

    // A shader that needs a preset around it still has parameters to show.
    const auto view = view_of(context, *preset);
    const bool is_partial =
        !view && !dot && path::extension(path) == ".slang" && needs_preset(view.error());
    if (!view && !is_partial) return view.error();
    if (!view)
      print(warning(Code::NeedsPreset, "sizes and inputs are not shown: {}", view.error().message));
    const auto shown = view ? std::optional(*view) : std::nullopt;
    if (json) fmt::print("{}", json::preset_json(*preset, shown, pack));
    if (dot) fmt::print("{}", json::dot_graph(*preset, *view));
    if (json || dot) return {};
    for (const AnyTarget target : preset->packed_targets)
      print_line("Packed for {}", to_string(target));
    if (pack) print_sizes(pack->sizes);
    print_preset(*preset, shown);
    return {};
  }

  std::string path;
  bool json = false;
  bool dot = false;
  bool optimizes = false;
  std::vector<std::string> assignments;
  std::string input_size = "320x240";
  std::string viewport_size = "1920x1080";
  CommonOptions common;
};

}  // namespace

const Command kInspect{
    "inspect",
    "Show a preset's passes, sizes, memory and parameters; or a pack, or a SPIR-V module",
    "  halation inspect crt.slangp --input-size 256x224 --size 3840x2160\n"
    "  halation inspect crt.slangp --dot | dot -Tpng -o chain.png\n"
    "  halation inspect out/pass0.frag.spv",
    declare<Inspect>};

}  // namespace halation::cli
