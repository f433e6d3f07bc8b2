// Saves presets. Context::save and docs/format.md describe how.
#pragma once

#include "halation/context.hpp"
#include "loader/saving/save_log.hpp"

namespace halation::loader {

enum class SaveTo {
  Disk,
  Text,  ///< The host stores the text itself, or does not.
};

struct SavedPreset {
  std::string text;
  SaveForm form;
  /// The parameters whose values the preset's own files give once the text is stored.
  std::vector<std::string> stored_parameters;
};

Result<SavedPreset> save(const ContextOptions& context, const Preset& preset,
                         const std::string& path, SaveForm form, SaveTo where);

/// Has `preset` record its saves in `log`, which takes over those that it has made so far.
void use_save_log(Preset& preset, const std::shared_ptr<SaveLog>& log);

/// Returns whether a save has changed one of a preset's own files since it was opened.
bool was_saved_since_opening(const Preset& preset);

/// Returns when the reading of a preset's files began.
SaveClock::time_point opening_time(const Preset& preset);

}  // namespace halation::loader
