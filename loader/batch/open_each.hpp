#pragma once

#include "halation/context.hpp"

namespace halation::loader {

struct OpenedPreset {
  std::string path;
  std::string entry;  ///< This is set only for a pack of several presets.
  Result<Preset> preset = Preset();
};

/// Opens each of the files in `paths`, and each preset of a pack unless `options` names one. Files
/// and folders that the presets share are read once. Files of values that others refer to are
/// skipped, and warnings are dropped.
void open_each(const Context& context, const std::vector<std::string>& paths,
               const OpenOptions& options, const std::function<void(const OpenedPreset&)>& visit);

}  // namespace halation::loader
