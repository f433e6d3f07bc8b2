// Splits one .slangp or .params file into entries and directives, as RetroArch does.
#pragma once

#include "core/files/snapshot.hpp"

namespace halation::presets {

struct ConfigLine {
  enum class Kind { Entry, Reference, Include };

  Kind kind = Kind::Entry;
  std::string_view key{};
  std::string_view value{};
  const TextFile* file = nullptr;
  int number = 0;

  Diagnostic at_line(Diagnostic diagnostic) const {
    return file->at(number, std::move(diagnostic));
  }
  Location location() const { return {file->path, number}; }
};

struct ConfigFile {
  const TextFile* file = nullptr;
  std::vector<ConfigLine> lines;
  Diagnostics warnings;
};

/// Parses a file, and never fails: a line that fits no rule is skipped. The result points into
/// `file`.
ConfigFile parse_config(const TextFile& file);

}  // namespace halation::presets
