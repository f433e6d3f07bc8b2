#include "cli/batch_arguments.hpp"

namespace halation::cli {

void BatchArguments::declare(Arguments& arguments) {
  arguments.add("paths", "PATH", paths, "Presets, or folders to search for them");
  arguments.add("--target", "T[,T]", targets, kTargetsHelp);
  suggest_targets(arguments);
  arguments.add("--set", "NAME=VALUE", assignments, "A value, for each preset with that parameter");
  baking.declare(arguments);
  optimize.declare(arguments);
  arguments.needs("--size", "--optimize");
  common.declare(arguments);
}

Result<BatchOptions> BatchArguments::options(std::string label, Reporter& reporter) const {
  BatchOptions options{
      .compile = baking.compile_options(std::move(label)),
      .report = [&reporter](const PresetReport& report) { reporter.report(report); },
      .no_baking = no_baking};
  ASSIGN_OR_RETURN(options.targets, parse_targets(targets));
  ASSIGN_OR_RETURN(options.open, common.open_options());
  ASSIGN_OR_RETURN(options.values, parse_values(assignments));
  return options;
}

Result<loader::Extras> BatchArguments::extras(
    const Context& context, const BatchOptions& options,
    decltype(runtime::optimized_pack_entries) make) const {
  if (!optimize.is_wanted) return loader::Extras();
  if (no_baking) return usage_error("choose --optimize or --no-baking, not both");
  ASSIGN_OR_RETURN(const runtime::ShippedSizes sizes, optimize.sizes());
  return make(context, options.compile, sizes);
}

}  // namespace halation::cli
