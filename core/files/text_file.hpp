#pragma once

#include <map>

#include "core/digest.hpp"
#include "halation/result.hpp"

namespace halation {

/// A preset or a shader source, as UTF-8 without a byte order mark.
struct TextFile {
  /// This is the one place where a file's bytes become text.
  static Result<TextFile> decode(const std::string& path, std::string bytes);

  /// Places a diagnostic on one of this file's lines, and quotes the line.
  Diagnostic at(int line, Diagnostic diagnostic) const;

  /// Returns the bytes that `part` of `text` has in the file. A path may name a file by those.
  std::string_view on_disk(std::string_view part) const;

  std::string path;
  std::string text;
  Digest digest;  ///< Of the bytes on the disk.
  bool had_byte_order_mark = false;
  /// The bytes of each piece that was not UTF-8, by its offset in `text`.
  std::map<std::size_t, std::string> converted_pieces{};
  /// The offset of every 64th line, so that many diagnostics do not each search the whole text.
  std::vector<std::size_t> line_marks{};
};

}  // namespace halation
