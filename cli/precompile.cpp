#include "cli/reporter.hpp"

namespace halation::cli {
namespace {

struct Precompile {
  void declare(Arguments& arguments) { batch.declare(arguments); }

  Result<> precompile(Reporter& reporter) const {
    ASSIGN_OR_RETURN(const Context context, batch.common.context());
    ASSIGN_OR_RETURN(const BatchOptions options, batch.options("Precompiling", reporter));
    ASSIGN_OR_RETURN(const BatchSummary summary, context.precompile(batch.paths, options));
    const Statistics counts = context.statistics();
    fmt::print("{} of {} ready, {} failed; {} compiled; cache: {}, {}, {} damaged\n",
               summary.presets - summary.failed, count_of(summary.presets, "preset"),
               summary.failed, count_of(counts.shaders_compiled, "shader"),
               count_of(counts.cache_hits, "hit"), count_of(counts.cache_misses, "miss", "misses"),
               counts.cache_damaged);
    return {};
  }

  ExitStatus run() const {
    Reporter reporter;
    const auto outcome = precompile(reporter);
    return outcome ? reporter.status() : fail(outcome.error());
  }

  BatchArguments batch;
};

}  // namespace

const Command kPrecompile{"precompile", "Fill the cache, so that these presets load at once",
                          "  halation precompile shaders/ --target spirv\n"
                          "  halation precompile shaders/ --target glsl:300es,spirv --cache-dir "
                          "image/usr/share/halation/cache",
                          declare<Precompile>};

}  // namespace halation::cli
