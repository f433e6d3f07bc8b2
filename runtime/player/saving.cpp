#include "runtime/player/saving.hpp"

#include "core/errors.hpp"
#include "core/files/path.hpp"
#include "core/files/snapshot.hpp"

namespace halation::runtime {
namespace {

// Returns whether `path` is an existing file, and the one that `version` comes from.
bool is_file_of(const PresetVersion& version, const std::string& path, const Context& context) {
  if (!version.source || path.empty()) return false;
  const bool is_open = version.opened && *version.opened;
  const std::string& asked = is_open ? (*version.opened)->path : version.source->path;
  if (asked.empty()) return false;
  Snapshot files(context.options().files);
  const auto found = files.find_file(path::normalize(asked));
  return found && files.status(*found).kind == FileKind::Regular &&
         files.real_path(*found) == files.real_path(path::normalize(files.files()->absolute(path)));
}

Diagnostic not_loaded(const std::string& path, const std::optional<Diagnostic>& cause) {
  return in_file(path, error(Code::CannotSave,
                             "this preset did not load, and saving would replace it with another{}",
                             cause ? ": " + cause->message : ""));
}

Result<PresetVersion> version_to_save(const Context& context, Selection& selection,
                                      const std::string& path) {
  Selection::LockedLoads loads = selection.loads();
  const PresetVersion shown = loads->shown() ? loads->shown()->version : PresetVersion{};
  PresetVersion latest = loads->latest();
  const bool is_switching = loads->is_switching();
  std::optional<Diagnostic> cause = loads->status().error;
  loads.lock.unlock();
  if (latest.source != shown.source) {
    const bool is_latest_file = is_file_of(latest, path, context);
    const bool is_shown_file = is_file_of(shown, path, context);
    if (is_switching && (is_latest_file || !is_shown_file)) {
      // Opening compiles nothing. The load itself logs the warnings.
      if (!latest.opened) latest.opened = latest.source->open(PresetSource::Warnings::Ignore);
      if (*latest.opened) return latest;
      cause = latest.opened->error();
    }
    if (is_latest_file && !is_shown_file) return not_loaded(path, cause);
  }
  if (!shown.source) return error(Code::BadArgument, "no preset is loaded");
  return shown;
}

}  // namespace

Result<loader::SavedPreset> save(const Context& context, Selection& selection,
                                 const std::string& path, SaveForm form, loader::SaveTo where) {
  ASSIGN_OR_RETURN(const PresetVersion version, version_to_save(context, selection, path));
  const Preset& opened = **version.opened;
  const std::vector<float> reset_values = opened.origin->base_of(context.options(), opened).values;
  HostValues& values = version.source->values;
  std::unique_lock lock = selection.loads().lock;
  const Preset preset = values.applied_to(opened, reset_values);
  const HostValues saved_values = values;
  lock.unlock();
  ASSIGN_OR_RETURN(loader::SavedPreset saved,
                   loader::save(context.options(), preset, path, form, where));
  lock.lock();
  values.mark_saved(saved_values, saved.stored_parameters, where);
  return saved;
}

}  // namespace halation::runtime
