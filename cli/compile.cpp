#include "cli/common.hpp"
#include "cli/depfile.hpp"
#include "cli/json/json.hpp"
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
    arguments.add("--input-size", "WxH", input_size, "With --size, --bake fixes the sizes too");
    arguments.add("--size", "WxH", size, "The viewport to bake for");
    arguments.needs("--input-size", "--size");
    arguments.needs("--size", "--input-size");
    arguments.needs("--size", "--bake");
    common.declare(arguments);
  }

  Result<CompiledPreset<AnyTarget>> load() const {
    ASSIGN_OR_RETURN(const AnyTarget target, parse_target(target_name));
    ASSIGN_OR_RETURN(const Context context, common.context(depfile.files()));
    ASSIGN_OR_RETURN(const OpenOptions open, common.open_options());
    const CompileOptions options = baking.compile_options("Compiling");
    if (assignments.empty() && size.empty()) return context.load(path, target, open, options);
    ASSIGN_OR_RETURN(Preset preset, context.open(path, open));
    RETURN_IF_FAILED(set_parameters(preset, assignments));
    if (size.empty()) return context.compile(preset, target, options);
    ASSIGN_OR_RETURN(const Size input, parse_size(input_size));
    ASSIGN_OR_RETURN(const Size viewport, parse_size(size));
    return runtime::compile_for_sizes(context, preset, target, options, input, viewport);
  }

  Result<> run() const {
    ASSIGN_OR_RETURN(const auto compiled, load());
    const auto file_of = [&](std::size_t pass, const char* stage) {
      return fmt::format("{}/pass{}.{}.{}", out, pass, stage,
                         targets::info_of(compiled.target.language).extension);
    };
    std::size_t pass = 0;
    for (; pass < compiled.passes.size(); ++pass) {
      RETURN_IF_FAILED(
          write_output(file_of(pass, "vert"), compiled.passes[pass].program->vertex.code));
      RETURN_IF_FAILED(
          write_output(file_of(pass, "frag"), compiled.passes[pass].program->fragment.code));
    }
    // Files left by an earlier, longer preset are removed, or they could be mistaken for more
    // passes.
    for (std::size_t stale = pass; os::remove_file(file_of(stale, "vert")); ++stale)
      os::remove_file(file_of(stale, "frag"));
    const std::string reflection = out + (path::name(out).empty() ? "" : "/") + "reflection.json";
    RETURN_IF_FAILED(write_output(reflection, json::reflection_json(compiled)));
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
  std::string input_size;
  std::string size;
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
