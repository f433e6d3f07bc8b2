#include "glsl/nesting.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/limits.hpp"

namespace halation::glsl {
namespace {

// Holds the counts for the inside of one pair of brackets.
struct Level {
  bool is_list = false;           // Commas separate items here, rather than chain them.
  bool is_block = false;          // It holds statements.
  std::size_t operators = 0;      // In the current item or statement.
  std::size_t deepest_inner = 0;  // The depth of the deepest bracket in that item.
  std::size_t deepest = 0;        // The greatest depth among the finished items.
  std::size_t commas = 0;         // Counted only in a list.

  std::size_t depth() const { return operators + deepest_inner; }
  void finish_item() {
    deepest = std::max(deepest, depth());
    operators = deepest_inner = 0;
  }
};

Level open_level(const Token& bracket, const Token& before, const Level& outer) {
  if (bracket.is('{')) {
    const bool is_initializer = before.is('=') || (outer.is_list && !outer.is_block);
    return {is_initializer, !is_initializer};
  }
  const bool is_keyword = before.is("if") || before.is("while") || before.is("for") ||
                          before.is("return") || before.is("switch") || before.is("else") ||
                          before.is("do") || before.is("case");
  return {bracket.is('(') && (before.is(']') || (before.is_identifier() && !is_keyword))};
}

}  // namespace

std::optional<TokenError> check_nesting(Tokens tokens) {
  std::vector<Level> levels{{false, true}};
  Token before;
  for (const Token& token : tokens) {
    if (token.kind == Token::Kind::Punctuation) {
      Level& level = levels.back();
      if (token.opens()) {
        if (token.is('[')) ++level.operators;
        levels.push_back(open_level(token, before, level));
      } else if (token.closes() && levels.size() > 1) {
        level.finish_item();
        const Level inner = level;
        levels.pop_back();
        levels.back().deepest_inner = std::max(levels.back().deepest_inner, inner.deepest + 1);
        if (inner.is_block) levels.back().finish_item();
      } else if (token.is(';') || (token.is(',') && level.is_list)) {
        level.finish_item();
        if (level.is_list && ++level.commas >= limits::kListItems) {
          return TokenError{token, error(Code::Limit,
                                         "a list has more than the limit of {} items; put large "
                                         "tables in a texture",
                                         limits::kListItems)};
        }
      } else {
        ++level.operators;
      }
      if (levels.size() > limits::kBracketDepth + 1) {
        return TokenError{token, error(Code::Limit, "brackets nest deeper than the limit of {}",
                                       limits::kBracketDepth)};
      }
      if (levels.back().depth() > limits::kOperatorChain) {
        return TokenError{token, error(Code::Limit,
                                       "an expression chains more than the limit of {} operators; "
                                       "split it into statements",
                                       limits::kOperatorChain)};
      }
    }
    before = token;
  }
  return std::nullopt;
}

}  // namespace halation::glsl
