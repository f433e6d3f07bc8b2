#include "glsl/size_limits.hpp"

#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "core/errors.hpp"
#include "core/limits.hpp"

namespace halation::glsl {
namespace {

// glslang recurses through a function's blocks before they can be counted, which only a browser's
// stack does not survive. A branch makes at least two.
#ifdef __EMSCRIPTEN__
constexpr std::size_t kFunctionBranches = limits::kBranchDepth / 2;
#else
constexpr std::size_t kFunctionBranches = limits::kShaderTokens;
#endif

class SizeCounter {
 public:
  Result<> count(const Token& before, const Token& token) {
    if (token.kind == Token::Kind::Number) {
      numbers_.insert(token.text());
      return within(numbers_.size(), limits::kDistinctNumbers,
                    "different numbers; put large tables in a texture");
    }
    if (token.is(';')) {
      in_initializer_ = false;
      RETURN_IF_FAILED(within(++statements_, limits::kStatements, "statements"));
      return within(braces_ > 0 ? ++function_statements_ : 0, limits::kFunctionStatements,
                    "statements in one function");
    }
    if (token.is("if") || token.is("for") || token.is("while") || token.is("switch"))
      return within(++function_branches_, kFunctionBranches, "branches and loops in one function");
    if (token.is('{') && braces_++ == 0) {
      ++function_;
      function_statements_ = function_branches_ = 0;
    }
    if (token.is('}') && braces_ > 0) --braces_;
    in_initializer_ |= braces_ == 0 && token.is('=');
    return token.is('(') && before.is_identifier() ? count_call(before.text()) : Result<>();
  }

 private:
  static Result<> within(std::size_t count, std::size_t limit, const char* what) {
    if (count <= limit) return {};
    return error(Code::Limit, "the shader has more than the limit of {} {}", limit, what);
  }

  // Only calls to the author's own functions count. Those are declared outside all braces.
  Result<> count_call(std::string_view name) {
    if (braces_ == 0 && !in_initializer_) {
      last_callers_.try_emplace(name, 0);
    } else if (const auto callee = last_callers_.find(name); callee != last_callers_.end()) {
      calls_ += std::exchange(callee->second, function_) != function_ ? 1 : 0;
    }
    return within(calls_, limits::kDistinctCalls, "pairs of a caller and a callee");
  }

  std::unordered_set<std::string_view> numbers_;
  std::unordered_map<std::string_view, std::size_t> last_callers_;
  std::size_t braces_ = 0;
  bool in_initializer_ = false;  // Within a global's initialiser.
  std::size_t function_ = 1;
  std::size_t statements_ = 0;
  std::size_t function_statements_ = 0;
  std::size_t function_branches_ = 0;
  std::size_t calls_ = 0;
};

}  // namespace

std::optional<TokenError> check_size_limits(Tokens tokens) {
  SizeCounter counter;
  Token before;
  for (const Token& token : tokens) {
    if (const auto counted = counter.count(before, token); !counted)
      return TokenError{token, counted.error()};
    before = token;
  }
  return std::nullopt;
}

}  // namespace halation::glsl
