#include "reflect/glsl/macros.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/limits.hpp"

namespace halation::glsl {

void Macros::define(Tokens line) {
  if (line.empty() || !line[0].is_identifier()) throw Stop{};
  Macro macro;
  std::size_t at = 1;
  if (line.size() > 1 && line[1].is('(') && !line[1].follows_blank) {
    macro.takes_arguments = true;
    for (at = 2; at < line.size() && !line[at].is(')'); ++at) {
      if (at % 2 == 0 ? !line[at].is_identifier() : !line[at].is(',')) throw Stop{};
      if (at % 2 == 0) macro.parameters.push_back(line[at].text());
    }
    if (at++ == line.size()) throw Stop{};
    if (macro.parameters.size() > limits::kBracketDepth) {
      throw Stop{error("limit", "a macro has more than the limit of {} parameters",
                       limits::kBracketDepth)};
    }
  }
  macro.body = line.subspan(at);

  const auto [entry, is_new] = table_.try_emplace(line[0], macro);
  const Macro& earlier = entry->second;
  if (!is_new && (earlier.parameters != macro.parameters ||
                  !std::ranges::equal(earlier.body, macro.body, SameName{}))) {
    throw Stop{};
  }
  hashes_.set(line[0].hash % hashes_.size());
}

void Macros::spend(std::size_t bytes) {
  bytes_spent_ += bytes;
  if (++tokens_spent_ <= limits::kShaderTokens && bytes_spent_ <= limits::kShaderBytes) return;
  throw Stop{
      error("limit",
            "with its macros expanded, the shader is larger than the limit of {} tokens or {} MiB",
            limits::kShaderTokens, limits::kShaderBytes / limits::kMebibyte)};
}

bool Macros::Stream::has_expanded_tokens() {
  while (!expansions.empty() && expansions.back().position == expansions.back().tokens.size()) {
    expansions.back().macro->is_expanding = false;
    expansions.pop_back();
  }
  return !expansions.empty();
}

const Token* Macros::Stream::peek() {
  if (has_expanded_tokens()) return &expansions.back().tokens[expansions.back().position];
  return input.empty() ? nullptr : &input.front();
}

Token Macros::Stream::take() {
  const Token* token = peek();
  if (token == nullptr) throw Stop{};
  if (expansions.empty()) {
    input = input.subspan(1);
  } else {
    ++expansions.back().position;
  }
  return *token;
}

void Macros::expand_first(Tokens& input, std::vector<Token>& output) {
  Stream stream{input};
  do {
    Token token = stream.take();
    const auto found =
        may_expand(token) && !token.never_expands ? table_.find(token) : table_.end();
    Macro* macro = found == table_.end() ? nullptr : &found->second;
    if (macro != nullptr && macro->is_expanding) {
      token.never_expands = true;
    } else if (macro != nullptr &&
               (!macro->takes_arguments || (stream.peek() != nullptr && stream.peek()->is('(')))) {
      std::vector<Token> tokens = substitute(*macro, take_arguments(*macro, stream));
      macro->is_expanding = true;
      stream.expansions.push_back({macro, std::move(tokens)});
      if (stream.expansions.size() > limits::kOperatorChain) {
        throw Stop{
            error("limit", "macros nest deeper than the limit of {}", limits::kOperatorChain)};
      }
      continue;
    }
    output.push_back(token);
  } while (stream.has_expanded_tokens());
}

std::vector<Token> Macros::expand_all(Tokens input) {
  if (++argument_depth_ > limits::kBracketDepth) {
    throw Stop{
        error("limit", "macro calls nest deeper than the limit of {}", limits::kBracketDepth)};
  }
  std::vector<Token> output;
  while (!input.empty()) expand_first(input, output);
  --argument_depth_;
  return output;
}

Macros::Arguments Macros::take_arguments(const Macro& macro, Stream& stream) {
  if (!macro.takes_arguments) return {};
  stream.take();
  Arguments arguments(1);
  for (int depth = 0;;) {
    const Token token = stream.take();
    spend(0);
    if (token.is('#')) throw Stop{};
    if (depth == 0 && token.is(')')) break;
    if (depth == 0 && token.is(',')) {
      arguments.emplace_back();
      continue;
    }
    depth += (token.is('(') ? 1 : 0) - (token.is(')') ? 1 : 0);
    arguments.back().push_back(token);
  }
  if (arguments.size() == 1 && arguments[0].empty()) arguments.clear();
  if (arguments.size() != macro.parameters.size()) throw Stop{};
  return arguments;
}

std::vector<Token> Macros::substitute(const Macro& macro, const Arguments& arguments) {
  // glslang expands every argument, used or not, so every one counts against the limits.
  Arguments expanded;
  for (const auto& argument : arguments) expanded.push_back(expand_all(argument));

  const Tokens body = macro.body;
  std::vector<Token> result;
  result.reserve(body.size());
  for (std::size_t i = 0; i < body.size(); ++i) {
    if (body[i].is("##")) continue;
    const bool after_paste = i > 0 && body[i - 1].is("##");
    const bool before_paste = i + 1 < body.size() && body[i + 1].is("##");
    const auto parameter = static_cast<std::size_t>(
        std::ranges::find(macro.parameters, body[i].text()) - macro.parameters.begin());
    Tokens part = body.subspan(i, 1);
    if (parameter < arguments.size())
      part = (after_paste || before_paste ? arguments : expanded)[parameter];
    if (after_paste) {
      if (result.empty() || part.empty()) throw Stop{};
      result.back() = paste(result.back(), part.front());
      part = part.subspan(1);
    }
    spend(0);
    for (std::size_t n = 0; n < part.size(); ++n) {
      if (n > 0) spend(0);
      bytes_spent_ += part[n].length;
      result.push_back(part[n]);
    }
  }
  return result;
}

Token Macros::paste(const Token& left, const Token& right) {
  const std::string& text = pasted_->emplace_back(std::string(left.text()).append(right.text()));
  spend(text.size());
  const LexedText lexed = lex(text);
  if (lexed.tokens.size() != 1 || lexed.spliced) throw Stop{};
  return lexed.tokens.front();
}

}  // namespace halation::glsl
