#include "cli/reporter.hpp"
#include "core/os/os.hpp"

namespace halation::cli {
namespace {

struct Pack {
  void declare(Arguments& arguments) {
    arguments.add("--out", "FILE", out, "The pack to write, usually NAME.halpack");
    arguments.require("--out");
    arguments.add_flag("--skip-broken", skip_broken,
                       "Leave out presets that do not load, rather than fail");
    batch.declare(arguments);
  }

  Result<> pack() const {
    Reporter reporter;
    ASSIGN_OR_RETURN(const Context context, batch.common.context());
    ASSIGN_OR_RETURN(BatchOptions options, batch.options("Packing", reporter));
    options.skip_broken = skip_broken;
    ASSIGN_OR_RETURN(const BatchSummary summary, context.pack(batch.paths, out, options));
    print_line("Packed {} into {} ({})", count_of(summary.presets - summary.failed, "preset"), out,
               describe_bytes(os::native_files()->status(out).size));
    return {};
  }

  ExitStatus run() const { return finish(pack()); }

  std::string out;
  bool skip_broken = false;
  BatchArguments batch;
};

}  // namespace

const Command kPack{
    "pack", "Write presets, their code and their textures into one file",
    "  halation pack crt.slangp --target spirv,glsl:300es --out crt.halpack\n"
    "  halation pack shaders/handheld --target glsl:300es --bake --out handheld.halpack",
    declare<Pack>};

}  // namespace halation::cli
