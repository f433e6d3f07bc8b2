#include "cli/batch_arguments.hpp"
#include "cli/depfile.hpp"

namespace halation::cli {
namespace {

struct Precompile {
  void declare(Arguments& arguments) {
    arguments.add_flag("--strict", strict, "Exit with 3 unless the cache folder ends up complete");
    arguments.add_flag("--no-baking", batch.no_baking, kNoBakingHelp);
    depfile.declare(arguments);
    batch.declare(arguments);
    arguments.require("--target");
  }

  Result<ExitStatus> run() const {
    Reporter reporter;
    ASSIGN_OR_RETURN(const Context context, batch.common.context(depfile.files()));
    ASSIGN_OR_RETURN(const BatchOptions options, batch.options("Precompiling", reporter));
    ASSIGN_OR_RETURN(const auto extras,
                     batch.extras(context, options, runtime::optimized_cache_entries));
    ASSIGN_OR_RETURN(const BatchSummary summary,
                     loader::precompile(ContextState::of(context), batch.paths, options, extras));
    const Statistics counts = context.statistics();
    const std::string not_cached =
        summary.not_cached > 0 ? fmt::format(", {} not in the cache folder", summary.not_cached)
                               : "";
    fmt::print("{} of {} ready, {} failed{}; {} compiled; cache: {}, {}, {} damaged\n",
               summary.presets - summary.failed - summary.not_cached,
               count_of(summary.presets, "preset"), summary.failed, not_cached,
               count_of(counts.shaders_compiled, "shader"), count_of(counts.cache_hits, "hit"),
               count_of(counts.cache_misses, "miss", "misses"), counts.cache_damaged);
    if (strict && summary.not_cached > 0) return kSystemFault;
    // Without its stamp, a build tries again next time.
    if (reporter.status() == kDone && summary.not_cached == 0)
      RETURN_IF_FAILED(depfile.write_as_stamp(batch.paths));
    return reporter.status();
  }

  bool strict = false;
  Depfile depfile;
  BatchArguments batch;
};

}  // namespace

const Command kPrecompile{"precompile", "Fill the cache, so that these presets load at once",
                          "  halation precompile shaders/ --target spirv\n"
                          "  halation precompile shaders/ --target glsl:300es --strict --cache-dir "
                          "image/usr/share/halation/cache",
                          declare<Precompile>};

}  // namespace halation::cli
