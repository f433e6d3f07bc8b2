#include "runtime/player/saving.hpp"

#include "core/errors.hpp"
#include "core/files/path.hpp"
#include "loader/saving/stored_preset.hpp"

namespace halation::runtime {
namespace {

// Returns whether `path` is an existing file, and the one that `order` asks for.
bool is_file_of(const LoadOrder& order, const std::string& path, const Context& context) {
  if (!order.request || path.empty()) return false;
  const bool is_open = order.opened && *order.opened;
  const std::string& asked = is_open ? (*order.opened)->path : order.request->path;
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

Result<LoadOrder> order_to_save(const Context& context, Selection::Orders orders,
                                const std::string& path) {
  LoadOrder& latest = orders.latest;
  if (latest.request != orders.shown.request) {
    const bool is_latest_file = is_file_of(latest, path, context);
    const bool is_shown_file = is_file_of(orders.shown, path, context);
    if (orders.is_loading && (is_latest_file || !is_shown_file)) {
      // Opening compiles nothing. The load itself logs the warnings.
      Diagnostics ignored;
      if (!latest.opened) latest.opened = latest.request->open(context, ignored);
      if (*latest.opened) return latest;
      orders.error = latest.opened->error();
    }
    if (is_latest_file && !is_shown_file) return not_loaded(path, orders.error);
  }
  if (!orders.shown.request) return error(Code::BadArgument, "no preset is loaded");
  return orders.shown;
}

}  // namespace

Result<loader::SavedPreset> save(const Context& context, Selection& selection,
                                 const std::string& path, SaveForm form, loader::SaveTo where) {
  ASSIGN_OR_RETURN(const LoadOrder order, order_to_save(context, selection.orders(), path));
  const Preset& opened = **order.opened;
  const std::vector<float> reset_values = loader::reset_values(context.options(), opened);
  Preset preset;
  HostValues saved_values;
  selection.with_values(*order.request, [&](HostValues& values) {
    preset = values.applied_to(opened, reset_values);
    saved_values = values;
  });
  ASSIGN_OR_RETURN(loader::SavedPreset saved,
                   loader::save(context.options(), preset, path, form, where));
  selection.with_values(*order.request, [&](HostValues& values) {
    values.mark_saved(saved_values, saved.stored_parameters, where);
  });
  return saved;
}

}  // namespace halation::runtime
