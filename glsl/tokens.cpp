#include "glsl/tokens.hpp"

#include <algorithm>
#include <set>

#include "core/errors.hpp"
#include "core/unicode.hpp"

namespace halation::glsl {
namespace {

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

// A line of the file starts after a line break, or where the lexer took one out.
int column_of(const LexedText& lexed, const Token& token) {
  std::string_view before(lexed.text.data(), token.start);
  before.remove_prefix(before.rfind('\n') + 1);
  for (const char* splice : lexed.splices) {
    if (splice > before.data() && splice <= token.start) before = {splice, token.start};
  }
  return 1 + static_cast<int>(count_characters(before));
}

}  // namespace

LexedShader TokenCache::lex(const presets::ShaderSource& source) {
  LexedShader lexed;
  // A comment may span chunks, and each stage sees only its own.
  LexerState vertex = LexerState::Plain;
  LexerState fragment = LexerState::Plain;
  for (const presets::ExpandedChunk& expanded : source.chunks) {
    LexerState& state = expanded.stage == Stage::Fragment ? fragment : vertex;
    const LexedText& part = by_state_[static_cast<std::size_t>(state)].get(
        expanded.chunk, [&] { return glsl::lex(expanded.chunk->text, state); });
    state = part.end_state;
    if (!expanded.stage) fragment = state;
    lexed.push_back(&part);
  }
  return lexed;
}

Diagnostic at_token(const presets::ShaderSource& source, const LexedShader& lexed,
                    const Token& token, Diagnostic diagnostic) {
  for (std::size_t i = 0; i < lexed.size(); ++i) {
    if (!lexed[i]->holds(token)) continue;
    const presets::ExpandedChunk& expanded = source.chunks[i];
    const int breaks = lexed[i]->count_breaks(lexed[i]->text.data(), token.start);
    Diagnostic placed =
        source.at_line(expanded, expanded.chunk->first_line + breaks, std::move(diagnostic));
    placed.column = column_of(*lexed[i], token);
    return placed;
  }
  return in_file(source.file->path, std::move(diagnostic));
}

Diagnostic at_first_identifier(const presets::ShaderSource& source, const IdentifierTest& matches,
                               Diagnostic diagnostic) {
  TokenCache cache;
  const LexedShader lexed = cache.lex(source);
  Token found;
  for_each_identifier(lexed, [&](const Token& token) {
    if (matches(token.text())) found = token;
    return found.start != nullptr;
  });
  return at_token(source, lexed, found, std::move(diagnostic));
}

std::vector<std::string> identifiers(const presets::ShaderSource& source) {
  TokenCache cache;
  std::set<std::string_view> names;
  for_each_identifier(cache.lex(source), [&](const Token& token) {
    names.insert(token.text());
    return false;
  });
  return {names.begin(), names.end()};
}

}  // namespace halation::glsl
