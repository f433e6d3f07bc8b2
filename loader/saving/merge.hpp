// Joins the host's changes to a preset with the edits that its file has had meanwhile.
#pragma once

#include "loader/saving/destination.hpp"
#include "loader/saving/save_log.hpp"

namespace halation::loader {

/// A text for each key: the name of a parameter or a texture, `hdr_mode`, or kChainKey.
using TextByKey = std::map<std::string, std::string>;

/// Stands for the #references and all the keys of the passes together. No real key has a '#'.
inline const std::string kChainKey = "#passes";

/// Returns a preset's settings in a form that is equal wherever they mean the same.
TextByKey settings_of(const Preset& preset, const Destination& destination);
/// Returns what one file of `stored` has written for each of its settings.
TextByKey lines_of(const StoredPreset& stored, const presets::Layer& layer);

bool has_same_shaders(const Preset& left, const Preset& right, const Destination& destination);

/// What the preset and the file held when they were last in step. An absent key is unknown.
struct Baseline {
  void update(const SavedKeys& saved, SaveClock::time_point since);

  TextByKey settings;
  TextByKey lines;
  /// The file is not one that the preset was read from, so only its own lines can hold an edit.
  bool is_copy = false;
};

/// Returns the settings that the file must get: those of `preset` where the host has changed them,
/// and otherwise those of `file`. It fails with `file-changed` if both have changed one.
Result<Preset> merge(const Baseline& baseline, const Preset& preset, const StoredPreset& file,
                     const Destination& destination);

/// Returns the keys that a save has changed, which took the file from the lines `before` to
/// `after`.
SavedKeys changed_keys(const Baseline& baseline, const TextByKey& settings, const TextByKey& before,
                       const TextByKey& after);

}  // namespace halation::loader
