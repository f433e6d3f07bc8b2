// Remembers what saves have written, so that a later save can tell that from someone else's edit.
#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <optional>

#include "core/digest.hpp"

namespace halation::loader {

using SaveClock = std::chrono::steady_clock;

/// The state of one key of a file, as a save left it.
struct SavedKey {
  std::string value;  ///< The setting that the preset had.
  std::string line;   ///< The text that the file had for it.
  SaveClock::time_point time{};
};

using SavedKeys = std::map<std::string, SavedKey>;

struct SavedFile {
  SavedKeys keys;
  /// `save_text` leaves the writing to the host. Its keys count once the file has that text.
  Digest offered_text;
  SavedKeys offered_keys;
};

/// The copies of one opened preset share a log, and so do a player's reloads of it.
struct SaveLog {
  using Files = std::map<std::string, SavedFile>;  ///< By real path.

  std::mutex mutex;  ///< It is held throughout a save.
  Files sources;     ///< The files that the preset was read from.
  /// The other files that the preset was saved to. Only a player tracks these: a program that holds
  /// several presets may save each of them over the same file in turn.
  std::optional<Files> copies;
};

}  // namespace halation::loader
