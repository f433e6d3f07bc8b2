#pragma once

#include <span>

#include "halation/menu.hpp"

namespace halation::loader {

/// Returns the menu for these parameters. `is_used` says for each whether any pass reads it.
std::vector<MenuEntry> build_menu(std::span<const Parameter> parameters,
                                  const std::vector<bool>& is_used);

}  // namespace halation::loader
