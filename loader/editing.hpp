// Combines and saves presets. Context::combine and Context::save describe both.
#pragma once

#include "loader/context_state.hpp"

namespace halation::loader {

Result<Preset> combine(ContextState& context, const Preset& first, const Preset& second);

struct SavedText {
  std::string text;
  SaveForm form;
};

Result<SavedText> save_text(ContextState& context, const Preset& preset, const std::string& path,
                            SaveForm form);
Result<SaveForm> save(ContextState& context, const Preset& preset, const std::string& path,
                      SaveForm form);

}  // namespace halation::loader
