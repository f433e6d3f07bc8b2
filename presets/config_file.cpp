#include "presets/config_file.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace halation::presets {
namespace {

constexpr std::size_t kNone = std::string_view::npos;

bool is_ascii_graphic(char c) { return c > ' ' && c < 0x7f; }

std::string_view without_comment(std::string_view line) {
  const std::size_t hash = line.find('#');
  const std::size_t open = line.find('"');
  const std::size_t close = open == kNone ? kNone : line.find('"', open + 1);
  return open < hash && close != kNone && hash < close ? line : line.substr(0, hash);
}

// Returns whether text looks like a value rather than prose.
bool is_value(std::string_view text) {
  if (text.size() > 1 && text.starts_with('"') && text.ends_with('"')) return true;
  return text == "true" || text == "false" || (consume_float(text) && text.empty());
}

class LineParser {
 public:
  explicit LineParser(const TextFile& file) { config_.file = &file; }

  ConfigFile parse() {
    if (config_.file->had_byte_order_mark) {
      warn(Code::NotInRetroArch, "RetroArch skips a first line that starts with a byte order mark");
    }
    for (Lines lines(config_.file->text); lines.next();) {
      number_ = lines.number();
      std::string_view line = lines.text();
      if (consume(line, "#reference ")) {
        add(ConfigLine::Kind::Reference, {}, line);
      } else if (consume(line, "#include ")) {
        add(ConfigLine::Kind::Include, {}, line);
      } else {
        parse_entry(trim(without_comment(line)));
        warn_of_misplaced_directive(line);
      }
    }
    return std::move(config_);
  }

 private:
  void parse_entry(std::string_view line) {
    std::string_view key(line.begin(), std::ranges::find_if(line, is_blank));
    std::string_view rest = trim_start(line.substr(key.size()));
    if (line.starts_with("//") || line.starts_with("/*")) return;
    if (!consume(rest, "=")) {
      const std::size_t equals = key.find('=');
      if (equals == kNone && is_value(rest))
        warn(Code::SkippedLine, "this line has no '=', so it is skipped");
      if (equals == kNone || equals == 0) return;
      key = key.substr(0, equals);
      rest = line.substr(equals + 1);
      warn(Code::NotInRetroArch, "RetroArch skips an entry that has no space before its '='");
    }
    if (!key.empty()) add(ConfigLine::Kind::Entry, key, rest);
  }

  void warn_of_misplaced_directive(std::string_view line) {
    if (trim_start(line).starts_with("#reference")) {
      warn(Code::SkippedLine, "this is a comment: #reference must start the line, then a space");
    }
  }

  void add(ConfigLine::Kind kind, std::string_view key, std::string_view rest) {
    config_.lines.push_back({kind, key, parse_value(trim(rest)), config_.file, number_});
  }

  std::string_view parse_value(std::string_view text) {
    if (consume(text, "\"")) return text.substr(0, text.find('"'));
    const std::string_view value(text.begin(), std::ranges::find_if_not(text, is_ascii_graphic));
    if (value.size() < text.size() && !is_blank(text[value.size()])) {
      warn(Code::MisreadValue, fmt::format("only '{}' is read: a value with curly quotes or "
                                           "accents must be in straight quotes (\")",
                                           value));
    }
    return value;
  }

  void warn(Code code, std::string_view message) {
    if (config_.warnings.size() == limits::kRepeatedWarnings) return;
    config_.warnings.push_back(config_.file->at(number_, warning(code, "{}", message)));
  }

  ConfigFile config_;
  int number_ = 1;
};

}  // namespace

ConfigFile parse_config(const TextFile& file) { return LineParser(file).parse(); }

}  // namespace halation::presets
