#include "presets/config_editor.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "core/unicode.hpp"

namespace halation::presets {
namespace {

using Kind = ConfigLine::Kind;

constexpr std::size_t kNone = std::string_view::npos;
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
constexpr std::string_view kEndsValue("\"\n\r\0", 4);

bool is_valid_key(std::string_view key) {
  return !key.empty() && key.find_first_of(" \t\v\f#") == kNone &&
         key.find_first_of(kEndsValue) == kNone && !key.starts_with("//") && !key.starts_with("/*");
}

bool needs_quotes(std::string_view value) {
  return value.empty() ||
         std::ranges::any_of(value, [](char c) { return c <= ' ' || c >= 0x7f || c == '#'; });
}

bool starts_note(std::string_view text) {
  return text.starts_with("//") || text.starts_with("/*") || text.starts_with(';');
}

// The parser takes all of `0.5//note` as the value, but only the number is read. The list of
// textures has semicolons of its own.
std::size_t length_without_note(const ConfigLine& line) {
  std::string_view rest = line.value;
  const bool has_note = line.key != "textures" && consume_float(rest) && starts_note(rest);
  return line.value.size() - (has_note ? rest.size() : 0);
}

}  // namespace

ConfigEditor::ConfigEditor(std::string_view bytes, std::set<std::string> included_keys)
    : included_keys_(std::move(included_keys)), is_new_(bytes.empty()) {
  if (consume(bytes, kByteOrderMark)) byte_order_mark_ = kByteOrderMark;
  if (bytes.substr(0, bytes.find('\n') + 1).ends_with("\r\n")) line_break_ = "\r\n";

  // The syntax is ASCII, so the parser finds the same lines in bytes that were never decoded.
  const TextFile raw{{}, std::string(bytes), {}};
  const ConfigFile config = parse_config(raw);
  auto parsed = config.lines.begin();
  for (Lines lines(raw.text); lines.next();) {
    const std::string_view whole(lines.text().data(), lines.rest().data());
    if (parsed == config.lines.end() || parsed->number != lines.number()) {
      lines_.push_back({.tail = std::string(whole)});
      continue;
    }
    const auto start = static_cast<std::size_t>(parsed->value.data() - whole.data());
    const std::size_t length = length_without_note(*parsed);
    lines_.push_back({parsed->kind, std::string(whole.substr(0, start)),
                      std::string(whole.substr(start, length)),
                      std::string(whole.substr(start + length))});
    if (parsed->kind == Kind::Entry)
      entries_.emplace(to_utf8(parsed->key), std::prev(lines_.end()));
    ++parsed;
  }
}

void ConfigEditor::set(const std::string& key, std::string_view value) {
  // The first entry for a key wins, so an included entry can be overridden only from above.
  const bool is_included = included_keys_.erase(key) > 0;
  auto entry = entries_.lower_bound(key);
  if (is_included || !has(key)) {
    if (!is_valid_key(key))
      refuse(key, "a key cannot contain a space, a quote, '#' or a line break");
    const Position before = is_included ? first(Kind::Include) : lines_.end();
    entry = entries_.emplace_hint(entry, key, insert(before, Kind::Entry, key + " = "));
  }
  set_value(*entry->second, value);
}

void ConfigEditor::set_path(const std::string& key, std::string_view path) {
  check_path(path);
  set(key, path);
}

void ConfigEditor::erase(const std::string& key) {
  for (auto [entry, end] = entries_.equal_range(key); entry != end; ++entry) remove(*entry->second);
  entries_.erase(key);
}

void ConfigEditor::erase_if(const std::function<bool(const std::string& key)>& is_unwanted) {
  std::set<std::string> keys;
  for (const auto& entry : entries_) {
    if (is_unwanted(entry.first)) keys.insert(entry.first);
  }
  for (const std::string& key : keys) erase(key);
}

void ConfigEditor::set_reference(std::string_view path) {
  check_path(path);
  Position kept = first(Kind::Reference);
  if (kept == lines_.end()) kept = insert(first(Kind::Entry), Kind::Reference, "#reference ");
  set_value(*kept, path);
  for (Position line = std::next(kept); line != lines_.end(); ++line) {
    if (line->kind == Kind::Reference) remove(*line);
  }
}

void ConfigEditor::erase_references() {
  for (Line& line : lines_) {
    if (line.kind == Kind::Reference) remove(line);
  }
}

void ConfigEditor::refuse(std::string_view what, std::string_view why) {
  if (!error_)
    error_ = error(Code::CannotSave, "'{}' cannot be written into a preset: {}", what, why);
}

Result<std::string> ConfigEditor::bytes() const {
  if (error_) return *error_;
  std::string text;
  for (const Line& line : lines_) {
    const std::string whole = line.head + line.value + line.tail;
    // The file's last line may have had no line break, before lines were added.
    if (!whole.empty() && !text.empty() && !text.ends_with('\n')) text += line_break_;
    text += whole;
  }
  return text.insert(0, byte_order_mark_);
}

ConfigEditor::Position ConfigEditor::first(Kind kind) {
  return std::ranges::find_if(lines_, [&](const Line& line) { return line.kind == kind; });
}

ConfigEditor::Position ConfigEditor::insert(Position before, Kind kind, std::string_view head) {
  if (std::exchange(needs_gap_, false))
    lines_.insert(before, Line{.tail = std::string(line_break_)});
  return lines_.insert(before,
                       Line{kind, fmt::format("{}\"", head), {}, fmt::format("\"{}", line_break_)});
}

void ConfigEditor::set_value(Line& line, std::string_view value) {
  if (value.find_first_of(kEndsValue) != kNone)
    refuse(value, "a value cannot contain a quote or a line break");
  if (to_utf8(line.value) == value) return;
  // Without a blank, a note would become part of a new value that is not a number.
  if (!line.head.ends_with('"') && starts_note(line.tail)) line.tail.insert(0, " ");
  if (!line.head.ends_with('"') && needs_quotes(value)) {
    line.head += '"';
    line.tail.insert(0, "\"");
  }
  line.value = value;
}

void ConfigEditor::check_path(std::string_view path) {
  if (path.find('\\') != kNone) refuse(path, "a backslash would be read as a separator");
}

void ConfigEditor::remove(Line& line) {
  std::string_view tail = line.tail;
  if (line.head.ends_with('"')) consume(tail, "\"");
  const std::size_t start = std::min({tail.find('#'), tail.find("//"), tail.find("/*")});
  std::string comment(start == kNone ? "" : tail.substr(start));
  // The parser ignores whatever follows a value, so a note there needs no mark.
  if (std::ranges::any_of(tail.substr(0, start), is_word_character))
    comment = "# " + std::string(trim_start(tail));
  // At the start of a line, these comments would become directives.
  if (comment.starts_with("#reference") || comment.starts_with("#include")) comment.insert(0, "# ");
  line = Line{.tail = std::move(comment)};
}

}  // namespace halation::presets
