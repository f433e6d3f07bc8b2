#include "cli/diff/folders.hpp"

#include <cstdio>
#include <map>

#include "cli/diff/presets.hpp"
#include "core/files/path.hpp"
#include "halation/player.hpp"
#include "loader/open/opener.hpp"

namespace halation::cli {
namespace {

struct Versions {
  std::optional<PresetSummary> before;
  std::optional<PresetSummary> after;
};

std::string cause_of(const Diagnostic& failure) {
  const Location& place = failure.location;
  return fmt::format("{}{}: {}", place.file, place.line > 0 ? fmt::format(":{}", place.line) : "",
                     failure.message);
}

class FolderDiff {
 public:
  FolderDiff(const Context& context, const OpenOptions& options, const PixelComparison& pixels)
      : context_(context), options_(options), pixels_(pixels) {}

  Result<> add(const std::string& name, const Versions& preset) {
    if (!preset.after) return report(gone_, "- {}", name);
    if (!preset.before && preset.after->error)
      return report(broken_, "! {}: is new, and does not open: {}", name,
                    cause_of(*preset.after->error));
    if (!preset.before) return report(added_, "+ {}", name);
    if (preset.before->error && preset.after->error)
      return report(unchanged_, "? {}: opens in neither", name);
    if (preset.after->error)
      return report(broken_, "! {}: no longer opens: {}", name, cause_of(*preset.after->error));
    if (preset.before->error) return report(changed_, "~ {}: opens now", name);

    ASSIGN_OR_RETURN(const Preset before,
                     loader::open_without_warnings(context_, preset.before->path, options_));
    ASSIGN_OR_RETURN(const Preset after,
                     loader::open_without_warnings(context_, preset.after->path, options_));
    if (differences(context_, before, after).empty()) {
      ++unchanged_;
      return {};
    }
    if (!pixels_.is_wanted()) return report(changed_, "~ {}", name);
    const Result<Difference> drawn = pixels_.run(context_, before, after);
    if (!drawn && is_system_fault(drawn.error())) return drawn.error();
    if (!drawn) return report(broken_, "! {}: cannot be drawn: {}", name, cause_of(drawn.error()));
    redrawn_ += drawn->pixels > 0 ? 1 : 0;
    return report(changed_, "~ {}: {}", name, describe_pixels(*drawn));
  }

  void print_summary() const {
    print_line("{} unchanged, {} changed{}, {} new, {} gone, {} broken", unchanged_, changed_,
               pixels_.is_wanted() ? fmt::format(" ({} with other pixels)", redrawn_) : "", added_,
               gone_, broken_);
  }

  bool has_broken() const { return broken_ > 0; }

 private:
  template <class... Args>
  static Result<> report(std::size_t& count, fmt::format_string<Args...> format, Args&&... args) {
    ++count;
    erase_progress_bar();
    print_line(format, std::forward<Args>(args)...);
    std::fflush(stdout);
    return {};
  }

  const Context& context_;
  const OpenOptions& options_;
  const PixelComparison& pixels_;
  std::size_t unchanged_ = 0;
  std::size_t changed_ = 0;
  std::size_t redrawn_ = 0;
  std::size_t added_ = 0;
  std::size_t gone_ = 0;
  std::size_t broken_ = 0;
};

}  // namespace

Result<ExitStatus> diff_folders(const Context& context, const OpenOptions& options,
                                const std::string& old_folder, const std::string& new_folder,
                                const PixelComparison& pixels) {
  std::map<std::string, Versions> presets;
  for (const auto& [folder, version] :
       {std::pair{old_folder, &Versions::before}, {new_folder, &Versions::after}}) {
    ASSIGN_OR_RETURN(const auto list, list_presets(context, folder, options));
    const std::string top = path::normalize(context.options().files->absolute(folder));
    for (const PresetSummary& each : list) presets[path::relative(top, each.path)].*version = each;
  }
  FolderDiff diff(context, options, pixels);
  for (const auto& [name, versions] : presets) RETURN_IF_FAILED(diff.add(name, versions));
  diff.print_summary();
  return diff.has_broken() ? kBadInput : kDone;
}

}  // namespace halation::cli
