#include "cli/batch_arguments.hpp"

namespace halation::cli {

void BatchArguments::declare(Arguments& arguments) {
  arguments.add("paths", "PATH", paths, "Presets, or folders to search for them");
  arguments.add("--target", "T[,T]", targets, kTargetsHelp);
  suggest_targets(arguments);
  arguments.add("--set", "NAME=VALUE", assignments, "A value, for each preset with that parameter");
  baking.declare(arguments);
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

}  // namespace halation::cli
