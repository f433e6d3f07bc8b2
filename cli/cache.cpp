#include <algorithm>

#include "cli/batch_arguments.hpp"
#include "cli/json/json.hpp"
#include "core/os/os.hpp"

namespace halation::cli {
namespace {

struct CacheCommand {
  void declare(Arguments& arguments) {
    arguments.add("action", "stats|verify|prune|clear", action,
                  "stats counts the entries, verify removes damaged entries, prune keeps only what "
                  "PATH... needs for --target, and clear removes all entries");
    arguments.suggest("action", {"stats", "verify", "prune", "clear"});
    arguments.add_flag("--json", json, "Print JSON");
    arguments.add_flag("--skip-broken", skip_broken, "Prune even if some presets do not load");
    arguments.add_flag("--no-baking", batch.no_baking, kNoBakingHelp);
    batch.declare(arguments);
    arguments.make_optional("paths");
  }

  Result<CacheUsage> prune(const Context& context) const {
    if (batch.paths.empty())
      return usage_error("name the presets to keep, as in 'cache prune shaders/ --target spirv'");
    Reporter reporter;
    ASSIGN_OR_RETURN(BatchOptions options, batch.options("Pruning", reporter));
    options.skip_broken = skip_broken;
    // Standard output must hold nothing but the JSON.
    if (json) {
      options.report = [&](const PresetReport& report) {
        std::ranges::for_each(reporter.note(report).diagnostics, print);
      };
    }
    ASSIGN_OR_RETURN(const auto extras,
                     batch.extras(context, options, runtime::optimized_cache_entries));
    return loader::cache_prune(ContextState::of(context), batch.paths, options, extras);
  }

  Result<CacheUsage> act() const {
    ASSIGN_OR_RETURN(const Context context, batch.common.context());
    if (action == "prune") return prune(context);
    if (action != "stats" && action != "verify" && action != "clear")
      return usage_error("the action must be stats, verify, prune or clear, not '{}'", action);
    if (!batch.paths.empty() || !batch.targets.empty() || !batch.assignments.empty() ||
        batch.baking.bake || batch.optimize.is_wanted || batch.no_baking || skip_broken)
      return usage_error("'cache {}' works on the whole cache; only 'prune' takes presets", action);
    // Loads pass over a missing system cache, but here it is more likely a typing error.
    for (const std::string& folder : batch.common.system_caches) {
      if (os::native_files()->status(folder).kind != FileKind::Folder)
        print(in_file(folder, warning(Code::FileNotFound, "this system cache is not a folder")));
    }
    if (action == "verify") return context.cache_verify();
    if (action == "clear") RETURN_IF_FAILED(context.cache_clear());
    return context.cache_stats();
  }

  void print_usage(const CacheUsage& usage) const {
    print_line("Folder:  {}", usage.folder.empty() ? "none" : usage.folder);
    print_line("Entries: {}", usage.entries);
    print_line("Size:    {} of {}", describe_bytes(usage.bytes), describe_bytes(usage.capacity));
    if (action == "verify")
      print_line("Damaged: {}{}", usage.damaged, usage.damaged > 0 ? ", now removed" : "");
    if (action == "prune") print_line("Pruned:  {}", usage.pruned);
    for (const SystemCacheUsage& system : usage.system) {
      print_line("System:  {}, {}, {}{}", system.folder,
                 count_of(system.entries, "entry", "entries"), describe_bytes(system.bytes),
                 action == "verify" ? fmt::format(", {} damaged", system.damaged) : "");
    }
  }

  Result<ExitStatus> run() const {
    ASSIGN_OR_RETURN(const CacheUsage usage, act());
    json ? fmt::print("{}", json::cache_json(usage)) : print_usage(usage);
    const auto is_damaged = [](const auto& cache) { return cache.damaged > 0; };
    return is_damaged(usage) || std::ranges::any_of(usage.system, is_damaged) ? kBadInput : kDone;
  }

  std::string action;
  bool json = false;
  bool skip_broken = false;
  BatchArguments batch;
};

}  // namespace

const Command kCache{"cache", "Count, verify, prune or clear the cache's entries",
                     "  halation cache stats\n"
                     "  halation cache prune shaders/handheld --target glsl:300es\n"
                     "  halation cache clear --cache-dir /tmp/cache",
                     declare<CacheCommand>};

}  // namespace halation::cli
