#pragma once

#include <map>

#include "core/digest.hpp"
#include "halation/result.hpp"

namespace halation {

/// A preset or a shader source, as UTF-8 without a byte order mark.
struct TextFile {
  /// This is the one place where a file's bytes become text.
  static Result<TextFile> decode(const std::string& path, std::string bytes);

  /// Sets a diagnostic's location to one of this file's lines, and quotes that line.
  Diagnostic at(int line, Diagnostic diagnostic) const;

  /// Returns the original bytes of `part`, a substring of `text`, before conversion to UTF-8. A
  /// file that a path names may be spelt with those bytes.
  std::string_view on_disk(std::string_view part) const;

  std::string path;
  std::string text;
  Digest digest;  ///< The hash of the bytes on the disk.
  bool had_byte_order_mark = false;
  /// Holds the original bytes of each piece that was not UTF-8, keyed by its offset in `text`.
  std::map<std::size_t, std::string> converted_pieces{};
  /// The offset of every 64th line, so that many diagnostics do not each search the whole text.
  std::vector<std::size_t> line_marks{};
};

}  // namespace halation
