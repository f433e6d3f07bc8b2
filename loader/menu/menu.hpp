#pragma once

#include <span>

#include "halation/menu.hpp"

namespace halation::loader {

/// Returns the menu of parameters of which a pass reads those that `is_used` says.
std::vector<MenuEntry> build_menu(std::span<const Parameter> parameters,
                                  const std::vector<bool>& is_used);

}  // namespace halation::loader
