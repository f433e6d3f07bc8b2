#include "core/files/text_file.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "core/unicode.hpp"

namespace halation {
namespace {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
constexpr int kLinesPerMark = 64;
constexpr std::size_t kLongestQuote = 200;

// Detects UTF-16, which has a NUL among its first two characters, and lines that end in CR alone,
// which would be read as one line. Either would otherwise look like a file that sets nothing.
bool can_be_read_as_lines(std::string_view text) {
  text = text.substr(0, text.find_last_not_of("\r\n \t") + 1);
  return text.substr(0, 4).find('\0') == std::string_view::npos &&
         (text.find('\n') != std::string_view::npos ||
          trim(text).find('\r') == std::string_view::npos);
}

// One file may have passed through several editors and so mix encodings. Each piece between quotes
// or line breaks is therefore converted on its own.
void convert_pieces(std::string_view bytes, TextFile& file) {
  while (!bytes.empty()) {
    const std::string_view piece =
        bytes.substr(0, std::min(bytes.find_first_of("\"\n"), bytes.size() - 1) + 1);
    const std::string converted = to_utf8(piece);
    if (converted != piece) file.converted_pieces.emplace(file.text.size(), piece);
    file.text += converted;
    bytes.remove_prefix(piece.size());
  }
}

}  // namespace

Result<TextFile> TextFile::decode(const std::string& path, std::string bytes) {
  if (!can_be_read_as_lines(bytes)) {
    return error(Code::Encoding,
                 "'{}' is not a readable text file; save it as UTF-8 with LF or CRLF line endings, "
                 "not as UTF-16 or with CR alone",
                 path);
  }
  TextFile file{path, {}, Digest::of(bytes), bytes.starts_with(kByteOrderMark)};
  if (file.had_byte_order_mark) bytes.erase(0, kByteOrderMark.size());
  if (is_utf8(bytes)) {
    file.text = std::move(bytes);
  } else {
    convert_pieces(bytes, file);
  }
  for (Lines lines(file.text); lines.next();) {
    if (lines.number() % kLinesPerMark == 1)
      file.line_marks.push_back(static_cast<std::size_t>(lines.text().data() - file.text.data()));
  }
  return file;
}

std::string_view TextFile::on_disk(std::string_view part) const {
  if (converted_pieces.empty() || part.empty()) return part;
  const auto offset = static_cast<std::size_t>(part.data() - text.data());
  const auto after = converted_pieces.upper_bound(offset);
  if (after == converted_pieces.begin()) return part;
  // Each byte of a converted piece has become one character.
  const auto& [start, bytes] = *std::prev(after);
  const std::string_view before = std::string_view(text).substr(start, offset - start);
  if (before.size() > 3 * bytes.size()) return part;
  const std::size_t first = count_characters(before);
  return first < bytes.size() ? std::string_view(bytes).substr(first, count_characters(part))
                              : part;
}

Diagnostic TextFile::at(int line, Diagnostic diagnostic) const {
  diagnostic.location = {path, line};
  diagnostic.column = 0;
  const int index = std::max(line, 1) - 1;
  const auto mark = static_cast<std::size_t>(index / kLinesPerMark);
  if (mark >= line_marks.size()) return diagnostic;
  for (Lines lines(std::string_view(text).substr(line_marks[mark])); lines.next();) {
    if (lines.number() <= index % kLinesPerMark) continue;
    const std::string_view whole = trim(lines.text());
    std::size_t length = std::min(whole.size(), kLongestQuote);
    while (length < whole.size() && (whole[length] & 0xc0) == 0x80) ++length;
    diagnostic.source_line = whole.substr(0, length);
    if (length < whole.size()) diagnostic.source_line += "...";
    break;
  }
  return diagnostic;
}

}  // namespace halation
