#include "cli/common.hpp"
#include "cli/json/json.hpp"

namespace halation::cli {
namespace {

struct CacheCommand {
  void declare(Arguments& arguments) {
    arguments.add("action", "stats|verify|clear", action,
                  "Count the entries; read them all and remove the damaged; or remove them all");
    arguments.add_flag("--json", json, "Print JSON");
    common.declare(arguments);
  }

  Result<CacheUsage> act() const {
    ASSIGN_OR_RETURN(const Context context, common.context());
    if (action == "verify") return context.cache_verify();
    if (action != "stats" && action != "clear")
      return usage_error("the action must be stats, verify or clear, not '{}'", action);
    if (action == "clear") RETURN_IF_FAILED(context.cache_clear());
    return context.cache_stats();
  }

  ExitStatus run() const {
    const auto usage = act();
    if (!usage) return fail(usage.error());
    if (json) {
      fmt::print("{}", cache_json(*usage));
    } else {
      fmt::print("Folder:  {}\nEntries: {}\nSize:    {} of {}\n",
                 usage->folder.empty() ? "none" : printable(usage->folder), usage->entries,
                 describe_bytes(usage->bytes), describe_bytes(usage->capacity));
      if (action == "verify")
        fmt::print("Damaged: {}{}\n", usage->damaged, usage->damaged > 0 ? ", now removed" : "");
    }
    return usage->damaged > 0 ? kBadInput : kDone;
  }

  std::string action;
  bool json = false;
  CommonOptions common;
};

}  // namespace

const Command kCache{"cache", "Look at the cache, verify it or clear it",
                     "  halation cache stats\n"
                     "  halation cache clear --cache-dir /tmp/cache",
                     declare<CacheCommand>};

}  // namespace halation::cli
