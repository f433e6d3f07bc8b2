#include "reflect/glsl/tokens.hpp"

#include <algorithm>
#include <set>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace halation::glsl {
namespace {

constexpr std::size_t kNone = std::string_view::npos;

// Joins lines that end in a backslash, and puts their line breaks back after the joined line.
std::string splice(std::string_view text) {
  std::string spliced;
  spliced.reserve(text.size());
  std::size_t held_breaks = 0;
  for (Lines lines(text); lines.next();) {
    std::string_view line = lines.text();
    while (line.ends_with('\r')) line.remove_suffix(1);
    ++held_breaks;
    if (line.ends_with('\\')) {
      spliced += line.substr(0, line.size() - 1);
    } else {
      spliced.append(line).append(std::exchange(held_breaks, 0), '\n');
    }
  }
  return spliced;
}

std::size_t number_length(std::string_view text) {
  const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
  std::size_t length = 1;
  for (; length < text.size(); ++length) {
    const char c = text[length];
    const bool signs_exponent =
        (c == '+' || c == '-') && !is_hex && (text[length - 1] | 0x20) == 'e';
    if (!is_word_character(c) && c != '.' && !signs_exponent) break;
  }
  return length;
}

std::size_t punctuation_length(std::string_view text) {
  if (text.size() < 2 || (text[1] != '=' && text[1] != text[0])) return 1;
  if (text.starts_with("<<=") || text.starts_with(">>=")) return 3;
  const std::string_view firsts = text[1] == '=' ? "=!<>+-*/%&|^" : "+-<>&|^#";
  return firsts.find(text[0]) != kNone ? 2 : 1;
}

Token read_token(std::string_view text) {
  Token token{text.data()};
  std::size_t length = 0;
  if (is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1]))) {
    token.kind = Token::Kind::Number;
    length = number_length(text);
  } else if (is_word_character(text[0])) {
    token.kind = Token::Kind::Identifier;
    token.hash = 2166136261;  // FNV-1a
    for (; length < text.size() && is_word_character(text[length]); ++length) {
      token.hash = (token.hash ^ static_cast<unsigned char>(text[length])) * 16777619;
    }
  } else if (text[0] == '"') {
    length = std::min(text.find_first_of("\"\n", 1), text.size());
    if (length < text.size() && text[length] == '"') ++length;
  } else {
    token.kind = Token::Kind::Punctuation;
    length = punctuation_length(text);
  }
  // glslang refuses tokens far shorter than this, so one that is cut here fails there.
  token.length = static_cast<std::uint16_t>(std::min<std::size_t>(length, UINT16_MAX));
  return token;
}

// Calls `visit` with each identifier outside directives until it returns true.
template <class Visit>
void for_each_identifier(const LexedShader& lexed, Visit&& visit) {
  for (const LexedText* part : lexed) {
    bool in_directive = false;
    for (const Token& token : part->tokens) {
      if (token.starts_line) in_directive = token.is('#');
      if (!in_directive && token.is_identifier() && visit(token)) return;
    }
  }
}

}  // namespace

LexedText lex(std::string_view text, bool starts_in_comment) {
  LexedText lexed;
  if (text.find("\\\n") != kNone || text.find("\\\r") != kNone) {
    lexed.spliced = std::make_unique<std::string>(splice(text));
    text = *lexed.spliced;
  }
  lexed.text = text;
  lexed.tokens.reserve(text.size() / 8);
  bool starts_line = true;
  bool follows_blank = false;
  bool in_comment = starts_in_comment;
  while (!text.empty()) {
    if (in_comment) {
      const std::size_t end = text.find("*/");
      if (end == kNone) break;
      text.remove_prefix(end + 2);
      in_comment = false;
    } else if (text[0] == '\n' || is_blank(text[0])) {
      starts_line |= text[0] == '\n';
      text.remove_prefix(1);
    } else if (text.starts_with("//")) {
      text.remove_prefix(std::min(text.find('\n'), text.size()));
    } else if (text.starts_with("/*")) {
      text.remove_prefix(2);
      in_comment = true;
    } else {
      Token& token = lexed.tokens.emplace_back(read_token(text));
      token.starts_line = std::exchange(starts_line, false);
      token.follows_blank = std::exchange(follows_blank, false);
      text.remove_prefix(token.length);
      continue;
    }
    follows_blank = true;
  }
  lexed.ends_in_comment = in_comment;
  return lexed;
}

LexedShader TokenCache::lex(const ShaderSource& source) {
  LexedShader lexed;
  // A comment may span sections, and each stage sees only its own.
  bool vertex_in_comment = false;
  bool fragment_in_comment = false;
  for (const Segment& segment : source.segments) {
    bool& in_comment = segment.stage == Stage::Fragment ? fragment_in_comment : vertex_in_comment;
    const LexedText& part = (in_comment ? starting_in_comment_ : plain_).get(segment.section, [&] {
      return glsl::lex(segment.section->text, in_comment);
    });
    in_comment = part.ends_in_comment;
    if (!segment.stage) fragment_in_comment = in_comment;
    lexed.push_back(&part);
  }
  return lexed;
}

Diagnostic blame(const ShaderSource& source, const LexedShader& lexed, const Token& token,
                 Diagnostic diagnostic) {
  for (std::size_t i = 0; i < lexed.size(); ++i) {
    const std::string_view text = lexed[i]->text;
    if (std::less{}(token.start, text.data()) ||
        !std::less{}(token.start, text.data() + text.size()))
      continue;
    const Segment& segment = source.segments[i];
    const auto breaks = static_cast<int>(std::count(text.data(), token.start, '\n'));
    return source.blame(segment, segment.section->first_line + breaks, std::move(diagnostic));
  }
  return in_file(source.file->path, std::move(diagnostic));
}

Diagnostic blame_name(const ShaderSource& source, std::string_view name, Diagnostic diagnostic) {
  TokenCache cache;
  const LexedShader lexed = cache.lex(source);
  const auto parts = split(name.starts_with('*') ? name.substr(1) : "", '|');
  Token found;
  for_each_identifier(lexed, [&](const Token& token) {
    const auto is_within = [&](std::string_view part) {
      return part.ends_with(' ') ? token.is(trim(part)) : token.text().find(part) != kNone;
    };
    if (token.is(name) || std::ranges::any_of(parts, is_within)) found = token;
    return found.start != nullptr;
  });
  return blame(source, lexed, found, std::move(diagnostic));
}

std::vector<std::string> identifiers(const ShaderSource& source) {
  TokenCache cache;
  std::set<std::string_view> names;
  for_each_identifier(cache.lex(source), [&](const Token& token) {
    names.insert(token.text());
    return false;
  });
  return {names.begin(), names.end()};
}

}  // namespace halation::glsl
