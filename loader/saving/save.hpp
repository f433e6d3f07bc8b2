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

}  // namespace halation::loader
