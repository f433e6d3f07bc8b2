#include "glsl/macros.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/limits.hpp"
#include "glsl/integers.hpp"

namespace halation::glsl {
namespace {

bool is_paste(const Token& token) { return token.is_hash() && token.length == 2; }

bool is_word_or_literal(const Token& token) {
  return token.kind != Token::Kind::Punctuation && token.kind != Token::Kind::Stray;
}

bool are_spelt_alike(Tokens first, Tokens second) {
  return std::ranges::equal(first, second, [&](const Token& a, const Token& b) {
    return a.text() == b.text() && (&a == first.data() || a.follows_blank == b.follows_blank);
  });
}

}  // namespace

// Reads tokens from the stack of expansions under way, innermost last, and then from the source. A
// macro cannot expand again until a token beyond the end of its expansion has been asked for.
class Macros::Stream {
 public:
  Stream(TokenSource& source, const PredefinedMacros& predefined)
      : source_(source), predefined_(predefined) {}

  const PredefinedMacros& predefined() const { return predefined_; }

  void push(Macro* macro, Tokens tokens, std::vector<Token> storage = {}) {
    if (macro != nullptr) macro->is_expanding = true;
    expansions_.push_back({macro, tokens, std::move(storage)});
    if (expansions_.size() > limits::kOperatorChain)
      throw PreprocessError{
          error(Code::Limit, "macros nest deeper than the limit of {}", limits::kOperatorChain)};
  }

  bool has_expanded_tokens() {
    for (; !expansions_.empty() && expansions_.back().rest.empty(); expansions_.pop_back()) {
      if (Macro* macro = expansions_.back().macro) macro->is_expanding = false;
    }
    return !expansions_.empty();
  }

  const Token* peek() {
    return has_expanded_tokens() ? expansions_.back().rest.data() : source_.peek();
  }

  /// Takes the token that `peek` returned.
  Token take() {
    if (expansions_.empty()) return source_.take();
    Tokens& rest = expansions_.back().rest;
    return std::exchange(rest, rest.subspan(1)).front();
  }

  /// Returns the rest of the expansion that the last token came from.
  Tokens rest_of_expansion() const {
    return expansions_.empty() ? Tokens() : expansions_.back().rest;
  }
  bool is_in_expansion() const { return !expansions_.empty(); }

 private:
  struct Expansion {
    Macro* macro;
    Tokens rest;
    std::vector<Token> storage;
  };

  TokenSource& source_;
  const PredefinedMacros& predefined_;
  std::vector<Expansion> expansions_;
};

const Token& Macros::checked_name(Tokens line, const char* directive) const {
  if (line.empty() || !line[0].is_identifier())
    throw PreprocessError{error(Code::GlslError, "#{} needs a macro's name", directive)};
  const Token& name = line[0];
  if (name.text().starts_with("GL_") || name.is("defined") ||
      (is_es_ && (name.is("__LINE__") || name.is("__FILE__") || name.is("__VERSION__")))) {
    throw PreprocessError{error(Code::GlslError, "'{}' is reserved, and #{} cannot change it",
                                name.text(), directive)};
  }
  return name;
}

void Macros::define(Tokens line) {
  const Token& name = checked_name(line, "define");
  Macro macro;
  std::size_t at = 1;
  if (line.size() > 1 && !line[1].follows_blank) {
    if (!line[1].is('(')) return;
    macro.takes_arguments = true;
    const auto malformed = [&] {
      return PreprocessError{
          error(Code::GlslError,
                "the parameters of '{}' must be different names, between commas and in brackets",
                name.text())};
    };
    for (at = 2; at < line.size() && !line[at].is(')'); ++at) {
      if (at % 2 == 0 ? !line[at].is_identifier() : !line[at].is(',')) throw malformed();
      if (at % 2 == 1) continue;
      if (std::ranges::count(macro.parameters, line[at].text(), &Token::text) > 0)
        throw malformed();
      macro.parameters.push_back(line[at]);
      if (macro.parameters.size() > limits::kBracketDepth) {
        throw PreprocessError{error(Code::Limit, "a macro has more than the limit of {} parameters",
                                    limits::kBracketDepth)};
      }
    }
    if (at == line.size() || line[at - 1].is(',')) throw malformed();
    ++at;
  }
  macro.body = line.subspan(at);
  macro.has_paste = std::ranges::any_of(macro.body, is_paste);

  const auto [entry, is_new] = table_.try_emplace(name, macro);
  const Macro& earlier = entry->second;
  if (!is_new && (earlier.takes_arguments != macro.takes_arguments ||
                  !std::ranges::equal(earlier.parameters, macro.parameters, SameName{}) ||
                  !are_spelt_alike(earlier.body, macro.body))) {
    throw PreprocessError{error(
        Code::GlslError, "the macro '{}' is redefined differently; #undef it first", name.text())};
  }
  // glslang checks a `##` when it rereads a body, which it does to compare a redefinition.
  if (!is_new) check_paste(name, macro);
  hashes_.set(name.hash % hashes_.size());
}

void Macros::check_paste(const Token& name, const Macro& macro) const {
  if (!macro.has_paste || !is_es_) return;
  throw PreprocessError{
      error(Code::GlslError, "the macro '{}' uses '##', which an ES shader cannot", name.text())};
}

void Macros::undefine(Tokens line) {
  table_.erase(checked_name(line, "undef"));
  if (line.size() > 1)
    throw PreprocessError{error(Code::GlslError, "#undef takes one name, and nothing more")};
}

Macros::Macro* Macros::find(const Token& name) {
  const auto found = may_expand(name) ? table_.find(name) : table_.end();
  return found == table_.end() ? nullptr : &found->second;
}

// `__LINE__`, `__FILE__` and `__VERSION__` expand, but do not count as defined.
bool Macros::is_defined(const Token& name, const PredefinedMacros& predefined) {
  return find(name) != nullptr || (name.text().starts_with("GL_") && predefined(name));
}

void Macros::spend(std::size_t bytes) {
  bytes_spent_ += bytes;
  if (++tokens_spent_ <= limits::kShaderTokens && bytes_spent_ <= limits::kShaderBytes) return;
  throw PreprocessError{
      error(Code::Limit,
            "with its macros expanded, the shader is larger than the limit of {} tokens or {} MiB",
            limits::kShaderTokens, limits::kShaderBytes / limits::kMebibyte)};
}

std::string_view Macros::keep(std::string text) {
  spend(text.size());
  return texts_->emplace_back(std::move(text));
}

void Macros::expand(TokenSource& source, const PredefinedMacros& predefined,
                    std::vector<Token>& output) {
  Stream stream(source, predefined);
  spend(source.peek()->length);
  do {
    expand_next(stream, output);
  } while (stream.has_expanded_tokens());
}

std::vector<Token> Macros::expand_argument(Tokens argument, const PredefinedMacros& predefined) {
  if (++argument_depth_ > limits::kBracketDepth) {
    throw PreprocessError{
        error(Code::Limit, "macro calls nest deeper than the limit of {}", limits::kBracketDepth)};
  }
  TokenSource nothing;
  Stream stream(nothing, predefined);
  stream.push(nullptr, argument);
  std::vector<Token> output;
  output.reserve(argument.size());
  while (stream.has_expanded_tokens()) expand_next(stream, output);
  --argument_depth_;
  return output;
}

void Macros::expand_next(Stream& stream, std::vector<Token>& output) {
  Token token = stream.take();
  if (is_paste(token))
    throw PreprocessError{error(Code::GlslError, "'##' has nothing to join on its left")};
  token = paste_all(token, stream);
  if (!start_expansion(token, stream)) output.push_back(token);
}

std::vector<Token> Macros::expand_condition(Tokens line, const PredefinedMacros& predefined) {
  TokenSource source(line);
  Stream stream(source, predefined);
  std::vector<Token> output;
  for (bool starts_expansion = false; stream.peek() != nullptr;) {
    Token token = stream.take();
    // In a condition glslang pastes only an operand that does not start an expansion.
    const bool is_operand =
        output.empty() || (!is_word_or_literal(output.back()) && !output.back().is(')'));
    if (token.is("defined")) {
      token = take_defined(token, stream);
    } else if (token.is_identifier() && is_operand && !starts_expansion) {
      token = paste_all(token, stream);
    }
    starts_expansion = start_expansion(token, stream);
    if (starts_expansion) continue;
    if (find(token) != nullptr)
      throw PreprocessError{
          error(Code::GlslError, "the macro '{}' gives no value in this condition", token.text())};
    output.push_back(token);
  }
  return output;
}

Token Macros::take_defined(const Token& keyword, Stream& stream) {
  if (stream.is_in_expansion() && !keyword.is_from_argument)
    throw PreprocessError{error(Code::GlslError, "'defined' cannot come from a macro")};
  const auto take = [&] { return stream.peek() != nullptr ? stream.take() : Token{}; };
  Token name = take();
  const bool is_bracketed = name.is('(');
  if (is_bracketed) name = take();
  if (!name.is_identifier() || (is_bracketed && !take().is(')')))
    throw PreprocessError{error(Code::GlslError, "'defined' needs one name")};
  return number_token(is_defined(name, stream.predefined()) ? "1" : "0");
}

// Returns false if `name` is to be output. A predefined macro is replaced in place.
bool Macros::start_expansion(Token& name, Stream& stream) {
  if (!name.is_identifier()) return false;
  name.follows_blank = false;  // glslang drops this flag here, which affects a later `##`.
  if (const auto value = is_reserved(name) ? stream.predefined()(name) : std::nullopt) {
    const bool has_body = name.text().starts_with("GL_");
    const auto line = argument_lines_.find(name.start);
    name =
        number_token(keep(std::to_string(line != argument_lines_.end() ? line->second : *value)));
    name.follows_blank = has_body;
    return false;
  }
  Macro* macro = find(name);
  if (macro == nullptr || macro->is_expanding) return false;
  if (!macro->takes_arguments && !macro->has_paste) {
    for (const Token& token : macro->body) spend(token.length);
    stream.push(macro, macro->body);
    return true;
  }
  Arguments arguments;
  if (macro->takes_arguments) {
    const Token* next = stream.peek();
    if (next == nullptr) return false;
    if (!next->is('(')) {
      // glslang has consumed that token to look for a '(', and afterwards neither reads it as a
      // directive nor pastes it.
      const Tokens rest = stream.rest_of_expansion();
      if (!next->is_hash() && (rest.size() < 2 || !is_paste(rest[1]))) return false;
      throw PreprocessError{error(
          Code::GlslError, "the macro '{}' needs its arguments before this '#'", name.text())};
    }
    arguments = take_arguments(name, *macro, stream);
  }
  check_paste(name, *macro);
  std::vector<Token> tokens = substitute(*macro, arguments, stream.predefined());
  const Tokens view = tokens;
  stream.push(macro, view, std::move(tokens));
  return true;
}

Macros::Arguments Macros::take_arguments(const Token& name, const Macro& macro, Stream& stream) {
  stream.take();
  Arguments arguments(1);
  for (int depth = 0;;) {
    if (stream.peek() == nullptr)
      throw PreprocessError{
          error(Code::GlslError, "the arguments of '{}' have no closing bracket", name.text())};
    Token token = stream.take();
    spend(0);
    if (token.is_hash() && !(is_paste(token) && stream.is_in_expansion()))
      throw PreprocessError{
          error(Code::GlslError, "a '#' cannot appear in the arguments of '{}'", name.text())};
    if (depth == 0 && token.is(')')) break;
    if (depth == 0 && token.is(',')) {
      arguments.emplace_back();
      if (arguments.size() > macro.parameters.size()) break;
      continue;
    }
    depth += (token.is('(') ? 1 : 0) - (token.is(')') ? 1 : 0);
    token.joins_previous = is_paste(token) || !token.follows_blank;
    if (token.is("__LINE__")) {
      token.start = keep("__LINE__").data();
      argument_lines_[token.start] = *stream.predefined()(token);
    }
    arguments.back().push_back(token);
  }
  if (arguments.size() == 1 && arguments[0].empty()) arguments.clear();
  if (arguments.size() != macro.parameters.size()) {
    throw PreprocessError{error(Code::GlslError,
                                "too {} arguments for the macro '{}', which takes {}",
                                arguments.size() < macro.parameters.size() ? "few" : "many",
                                name.text(), macro.parameters.size())};
  }
  return arguments;
}

// Each `##` stays, since it takes effect only when the expansion is read.
std::vector<Token> Macros::substitute(const Macro& macro, const Arguments& arguments,
                                      const PredefinedMacros& predefined) {
  // glslang expands every argument, used or not, and so finds the errors in each.
  Arguments expanded;
  expanded.reserve(arguments.size());
  for (const auto& argument : arguments) expanded.push_back(expand_argument(argument, predefined));

  const Tokens body = macro.body;
  std::vector<Token> result;
  result.reserve(body.size());
  bool follows_argument = false;
  bool follows_nothing = true;
  for (std::size_t i = 0; i < body.size(); ++i) {
    const bool after_paste = i > 0 && is_paste(body[i - 1]);
    const bool is_pasted = after_paste || (i + 1 < body.size() && is_paste(body[i + 1]));
    const auto parameter = std::ranges::find_if(macro.parameters, [&](const Token& each) {
      return each.hash == body[i].hash && each.text() == body[i].text();
    });
    const bool is_argument = parameter != macro.parameters.end();
    const Tokens piece =
        !is_argument
            ? body.subspan(i, 1)
            : (is_pasted
                   ? arguments
                   : expanded)[static_cast<std::size_t>(parameter - macro.parameters.begin())];
    if (piece.empty() && after_paste) {
      throw PreprocessError{
          error(Code::Unsupported,
                "'##' has an empty argument on its right, which glslang reads unpredictably")};
    }
    if (piece.empty()) spend(0);
    for (const Token& token : piece) {
      spend(token.length);
      Token& copy = result.emplace_back(token);
      copy.is_from_argument = is_argument;
      if (&token != piece.data()) {
        copy.joins_previous = is_paste(token) || !token.follows_blank;
      } else if (is_paste(token)) {
        copy.joins_previous = !is_argument && !follows_nothing;
      } else {
        copy.joins_previous = !follows_argument && !body[i].follows_blank;
      }
    }
    follows_argument = is_argument;
    follows_nothing = piece.empty();
  }
  return result;
}

Token Macros::paste_all(Token left, Stream& stream) {
  const auto next_joins = [&](bool (*is_kind)(const Token&)) {
    const Tokens rest = stream.rest_of_expansion();
    return !rest.empty() && rest[0].joins_previous && is_kind(rest[0]);
  };
  while (next_joins(is_paste)) {
    stream.take();
    if (stream.rest_of_expansion().empty())
      throw PreprocessError{error(Code::GlslError, "'##' has nothing to join on its right")};
    do {
      left = paste(left, stream.take());
    } while (left.is_identifier() && next_joins(is_word_or_literal));
  }
  return left;
}

Token Macros::paste(const Token& left, const Token& right) {
  const LexedText lexed = lex(keep(std::string(left.text()).append(right.text())));
  const bool is_one_token = lexed.tokens.size() == 1 && !lexed.spliced && !lexed.malformed &&
                            lexed.tokens[0].length == left.length + right.length;
  if (is_one_token && (left.is_identifier() || (lexed.tokens[0].kind == Token::Kind::Punctuation &&
                                                !left.is(':') && !left.is_hash()))) {
    Token pasted = lexed.tokens[0];
    pasted.follows_blank = left.follows_blank;
    return pasted;
  }
  // If the left side is a name, glslang reports no error, and makes up a name that no code could
  // spell.
  throw PreprocessError{error(left.is_identifier() ? Code::Unsupported : Code::GlslError,
                              "'##' cannot join '{}' and '{}'", left.text(), right.text())};
}

}  // namespace halation::glsl
