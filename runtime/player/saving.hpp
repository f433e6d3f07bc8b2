#pragma once

#include "runtime/player/selection.hpp"

namespace halation::runtime {

/// Saves a player's preset with its values. Player::save says which preset that is during a load.
Result<loader::SavedPreset> save(const Context& context, Selection& selection,
                                 const std::string& path, SaveForm form, loader::SaveTo where);

}  // namespace halation::runtime
