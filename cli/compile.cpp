#include "cli/common.hpp"
#include "cli/depfile.hpp"
#include "cli/json/json.hpp"
#include "cli/optimize_options.hpp"
#include "core/files/path.hpp"
#include "core/os/os.hpp"
#include "runtime/baking/fixed_sizes.hpp"
#include "targets/languages.hpp"

namespace halation::cli {
namespace {

struct Compile {
  void declare(Arguments& arguments) {
    arguments.add("preset", "PRESET", path, "A .slangp preset, a .slang shader or a pack");
    arguments.add("--target", "T", target_name,
                  "spirv, glsl, hlsl, msl, dxbc or dxil, as in glsl:300es, hlsl:50, msl:2.0");
    arguments.add("--out", "DIR", out,
                  "The folder for passN.vert.EXT, passN.frag.EXT and reflection.json");
    arguments.require("--target");
    suggest_targets(arguments);
    arguments.require("--out");
    arguments.add("--set", "NAME=VALUE", assignments, "A parameter's value");
    depfile.declare(arguments);
    baking.declare(arguments);
    optimize.declare(arguments);
    common.declare(arguments);
  }

  Result<CompiledPreset<AnyTarget>> load(const Context& context) const {
    ASSIGN_OR_RETURN(const AnyTarget target, parse_target(target_name));
    ASSIGN_OR_RETURN(const OpenOptions open, common.open_options());
    CompileOptions options = baking.compile_options("Compiling");
    options.decode_textures = optimize.is_wanted;
    const bool bakes_sizes = !optimize.size.empty() && !optimize.is_wanted;
    if (assignments.empty() && !bakes_sizes) return context.load(path, target, open, options);
    ASSIGN_OR_RETURN(Preset preset, context.open(path, open));
    RETURN_IF_FAILED(set_parameters(preset, assignments));
    if (!bakes_sizes) return context.compile(preset, target, options);
    ASSIGN_OR_RETURN(const runtime::ShippedSizes sizes, optimize.sizes());
    return runtime::compile_for_sizes(context, preset, target, options, sizes.input,
                                      sizes.viewport);
  }

  Result<> run() const {
    if (!optimize.size.empty() && !optimize.is_wanted && !baking.bake)
      return usage_error("--size needs --bake or --optimize");
    if (optimize.is_wanted && !baking.live.empty())
      return usage_error("--optimize fixes every value, so it cannot be combined with --live");
    ASSIGN_OR_RETURN(const Context context, common.context(depfile.files()));
    ASSIGN_OR_RETURN(auto loaded, load(context));
    const Chain::Compiled compiled = share(std::move(loaded));
    if (!optimize.is_wanted)
      return write(*compiled, compiled->passes, json::reflection_json(*compiled));
    ASSIGN_OR_RETURN(const runtime::ShippedSizes sizes, optimize.sizes());
    ASSIGN_OR_RETURN(auto chain, runtime::optimize_for_sizes(context, compiled, sizes));
    const json::OptimizedView view(std::move(chain));
    const runtime::RenderGraph& graph = view.chain.graph;
    runtime::Passes programs;
    for (const runtime::Node& node : graph.nodes) programs.push_back(graph.programs[node.program]);
    return write(*compiled, programs, json::reflection_json(*compiled, view));
  }

  Result<> write(const CompiledPreset<AnyTarget>& compiled, const runtime::Passes& passes,
                 const std::string& reflection_json) const {
    const auto file_of = [&](std::size_t pass, const char* stage) {
      return fmt::format("{}/pass{}.{}.{}", out, pass, stage,
                         targets::info_of(compiled.target.language).extension);
    };
    std::size_t pass = 0;
    for (; pass < passes.size(); ++pass) {
      RETURN_IF_FAILED(write_output(file_of(pass, "vert"), passes[pass].program->vertex.code));
      RETURN_IF_FAILED(write_output(file_of(pass, "frag"), passes[pass].program->fragment.code));
    }
    // Files left by an earlier, longer preset are removed, or they could be mistaken for more
    // passes.
    for (std::size_t stale = pass; os::remove_file(file_of(stale, "vert")); ++stale)
      os::remove_file(file_of(stale, "frag"));
    const std::string reflection = out + (path::name(out).empty() ? "" : "/") + "reflection.json";
    RETURN_IF_FAILED(write_output(reflection, reflection_json));
    depfile.add(dependencies(compiled.preset));
    RETURN_IF_FAILED(depfile.write(reflection));
    print_line("Compiled {} for {} into {}", count_of(pass, "pass", "passes"),
               to_string(compiled.target), out);
    return {};
  }

  std::string path;
  std::string target_name;
  std::string out;
  std::vector<std::string> assignments;
  OptimizeOptions optimize;
  Depfile depfile;
  BakeOptions baking;
  CommonOptions common;
};

}  // namespace

const Command kCompile{
    "compile", "Turn a preset into one target's code",
    "  halation compile crt.slangp --target spirv --out out/\n"
    "  halation compile crt.slangp --target glsl:300es --set GLOW=0.2 --bake --out out/",
    declare<Compile>};

}  // namespace halation::cli
