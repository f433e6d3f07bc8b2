#include "cli/batch_arguments.hpp"
#include "cli/depfile.hpp"
#include "core/os/os.hpp"

namespace halation::cli {
namespace {

struct Pack {
  void declare(Arguments& arguments) {
    arguments.add("--out", "FILE", out, "The pack to write, usually NAME.halpack");
    arguments.require("--out");
    arguments.add_flag("--skip-broken", skip_broken,
                       "Leave out presets that do not load, rather than fail");
    depfile.declare(arguments);
    batch.declare(arguments);
    arguments.require("--target");
  }

  Result<> run() const {
    Reporter reporter;
    ASSIGN_OR_RETURN(const Context context, batch.common.context(depfile.files()));
    ASSIGN_OR_RETURN(BatchOptions options, batch.options("Packing", reporter));
    options.skip_broken = skip_broken;
    ASSIGN_OR_RETURN(const auto extras,
                     batch.extras(context, options, runtime::optimized_pack_entries));
    ASSIGN_OR_RETURN(const BatchSummary summary,
                     loader::pack(ContextState::of(context), batch.paths, out, options, extras));
    RETURN_IF_FAILED(depfile.write(out, batch.paths));
    print_line("Packed {} into {} ({})", count_of(summary.presets - summary.failed, "preset"), out,
               describe_bytes(os::native_files()->status(out).size));
    return {};
  }

  std::string out;
  bool skip_broken = false;
  Depfile depfile;
  BatchArguments batch;
};

}  // namespace

const Command kPack{"pack", "Write presets, their code and their textures into one file",
                    "  halation pack crt.slangp --target spirv,glsl:300es --out crt.halpack\n"
                    "  halation pack shaders/handheld --target glsl:300es --set GLOW=0 --bake "
                    "--out handheld.halpack",
                    declare<Pack>};

}  // namespace halation::cli
