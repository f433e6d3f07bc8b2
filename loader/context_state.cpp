#include "loader/context_state.hpp"

#include <mutex>

#include "core/files/confinement.hpp"
#include "core/limits.hpp"
#include "core/os/os.hpp"

namespace halation {
namespace {

ContextOptions with_defaults(ContextOptions options) {
  if (options.jobs == 0) options.jobs = os::core_count();
  if (options.cache_capacity == 0) options.cache_capacity = 1024 * limits::kMebibyte;
  if (options.load_budget == 0) options.load_budget = limits::kLoadBudget;
  if (!options.files) options.files = os::native_files();
  if (!options.confine_to.empty()) options.files = confine(options.files, options.confine_to);
  if (options.home.empty()) options.home = os::home_folder();
  if (!options.root.empty()) options.root = options.files->absolute(options.root);
  if (options.cache_folder.empty()) options.cache_folder = os::user_cache_folder();
  if (!options.system_cache_folders) options.system_cache_folders = os::system_cache_folders();
  if (options.no_cache) {
    options.cache_folder.clear();
    options.system_cache_folders->clear();
  }
  options.log = [log = std::move(options.log),
                 mutex = std::make_shared<std::mutex>()](const Diagnostic& diagnostic) {
    const std::lock_guard lock(*mutex);
    if (log) log(diagnostic);
  };
  return options;
}

std::shared_ptr<cache::Cache> open_cache(const ContextOptions& options,
                                         std::shared_ptr<Scheduler> scheduler) {
  auto writable =
      options.cache_folder.empty() ? nullptr : cache::folder_storage(options.cache_folder);
  std::vector<std::unique_ptr<cache::Storage>> read_only;
  std::set<std::string> locations{writable ? writable->location() : ""};
  for (const std::string& folder : *options.system_cache_folders) {
    if (os::native_files()->status(folder).kind != FileKind::Folder) continue;
    auto storage = cache::folder_storage(folder);
    if (locations.insert(storage->location()).second) read_only.push_back(std::move(storage));
  }
  return std::make_shared<cache::Cache>(std::move(writable), std::move(read_only),
                                        options.cache_capacity, options.log, std::move(scheduler));
}

loader::Services make_services(const ContextOptions& options) {
  const auto scheduler = std::make_shared<Scheduler>(options.jobs);
  return {open_cache(options, scheduler), scheduler, options.dxc_library};
}

}  // namespace

ContextState::ContextState(ContextOptions given)
    : options(with_defaults(std::move(given))), services(make_services(options)) {}

void ContextState::log(const Diagnostics& diagnostics) const {
  for (const Diagnostic& each : diagnostics) options.log(each);
}

}  // namespace halation
