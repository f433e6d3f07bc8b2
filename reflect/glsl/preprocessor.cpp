#include "reflect/glsl/preprocessor.hpp"
#include "reflect/glsl/bulk.hpp"

#include <algorithm>
#include <map>

#include "core/errors.hpp"
#include "core/limits.hpp"
#include "reflect/glsl/integers.hpp"
#include "reflect/glsl/value_sizes.hpp"

namespace halation::glsl {
namespace {

constexpr std::size_t kMostCompilerQuestions = 1024;

bool starts_directive(const Token& token) { return token.starts_line && token.is('#'); }

// A copy made after the lines that both stages share goes on with one stage's own.
class Preprocessor {
 public:
  explicit Preprocessor(const CompilerMacros& compiler_macros)
      : compiler_macros_(&compiler_macros) {}

  void enter(Stage stage) { stage_ = stage; }
  bool asked_compiler_about_stage() const {
    return answers_.contains("GL_VERTEX_SHADER") || answers_.contains("GL_FRAGMENT_SHADER");
  }
  const std::optional<Refusal>& refusal() const { return refusal_; }

  void feed(Tokens input) {
    if (stopped_) return;
    try {
      while (!input.empty()) step(input);
    } catch (const Stop& stop) {
      stopped_ = true;
      if (stop.reason) refusal_ = Refusal{current_, *stop.reason};
    }
  }

  PreprocessedStage finish() {
    // glslang would build all that precedes a malformed line, so that much must be in bounds too.
    if (!refusal_) refusal_ = check_nesting(output_);
    if (!refusal_) refusal_ = check_value_sizes(output_);
    if (!stopped_ && conditions_.empty()) return {std::move(output_), std::move(macros_)};
    // Code that is well formed may yet be slimmed, so its bulk is checked later.
    if (!refusal_) refusal_ = check_bulk(output_);
    return {std::nullopt, std::move(macros_)};
  }

 private:
  struct Condition {
    bool is_active = false;
    bool is_settled = false;  // No later branch can be taken.
    bool has_else = false;
  };

  bool is_active() const { return conditions_.empty() || conditions_.back().is_active; }

  void step(Tokens& input) {
    current_ = input.front();
    if (starts_directive(current_)) {
      const auto end = std::find_if(input.begin() + 1, input.end(),
                                    [](const Token& t) { return t.starts_line; });
      if (end - input.begin() > 1) directive({input.begin(), end});
      input = {end, input.end()};
    } else if (!is_active()) {
      input = {std::ranges::find_if(input, starts_directive), input.end()};
    } else if (macros_.may_expand(current_)) {
      macros_.expand_first(input, output_);
    } else {
      macros_.spend(current_.length);
      output_.push_back(current_);
      input = input.subspan(1);
    }
  }

  void directive(Tokens line) {
    const Token& name = line[1];
    const Tokens rest = line.subspan(2);
    if (name.is("if") || name.is("ifdef") || name.is("ifndef")) {
      const bool enclosing = is_active();
      const bool taken = enclosing && test(name, rest);
      conditions_.push_back({taken, taken || !enclosing});
    } else if (name.is("elif") || name.is("else")) {
      if (conditions_.empty() || conditions_.back().has_else) throw Stop{};
      Condition& condition = conditions_.back();
      condition.has_else = name.is("else");
      condition.is_active = !condition.is_settled && (condition.has_else || test(name, rest));
      condition.is_settled |= condition.is_active;
    } else if (name.is("endif")) {
      if (conditions_.empty()) throw Stop{};
      conditions_.pop_back();
    } else if (is_active()) {
      active_directive(line, name, rest);
    }
  }

  void active_directive(Tokens line, const Token& name, Tokens rest) {
    if (name.is("define")) {
      macros_.define(rest);
    } else if (name.is("undef") && !rest.empty()) {
      macros_.undefine(rest[0]);
    } else if (name.is("line")) {
      if (const auto refusal = check_nesting(macros_.expand_all(rest)))
        throw Stop{refusal->diagnostic};
    } else if (name.is("version") || name.is("extension") || name.is("pragma")) {
      const auto length = line.back().start + line.back().length - line[0].start;
      if (rest.empty() || rest[0].is("parameter") || length > UINT16_MAX) return;
      output_.push_back(
          {line[0].start, 0, static_cast<std::uint16_t>(length), Token::Kind::Directive});
    } else {
      throw Stop{};
    }
  }

  bool test(const Token& directive, Tokens rest) {
    if (directive.is("ifdef") || directive.is("ifndef")) {
      if (rest.empty() || !rest[0].is_identifier()) throw Stop{};
      return is_defined(rest[0]) == directive.is("ifdef");
    }
    // `defined` shields its operand from expansion, and macros may bring more of them.
    std::vector<Token> tokens = replace_defined(macros_.expand_all(replace_defined(rest)));
    for (Token& token : tokens) {
      if (token.is("__LINE__") || token.is("__FILE__")) {
        throw Stop{
            error("unsupported",
                  "a condition cannot test {}, whose value depends on how the includes are joined",
                  token.text())};
      }
      if (const std::string* value = compiler_macro(token)) token = number_token(*value);
    }
    if (const auto refusal = check_nesting(tokens)) throw Stop{refusal->diagnostic};
    const auto value = evaluate_integer(tokens);
    if (!value) throw Stop{};
    return *value != 0;
  }

  std::vector<Token> replace_defined(Tokens tokens) {
    std::vector<Token> result;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      if (!tokens[i].is("defined")) {
        result.push_back(tokens[i]);
        continue;
      }
      const bool bracketed = i + 1 < tokens.size() && tokens[i + 1].is('(');
      const std::size_t name = i + (bracketed ? 2 : 1);
      i = name + (bracketed ? 1 : 0);
      if (i >= tokens.size() || (bracketed && !tokens[i].is(')'))) throw Stop{};
      result.push_back(number_token(is_defined(tokens[name]) ? "1" : "0"));
    }
    return result;
  }

  bool is_defined(const Token& name) {
    return macros_.is_defined(name) || compiler_macro(name) != nullptr;
  }

  const std::string* compiler_macro(const Token& token) {
    const std::string_view name = token.text();
    if (!name.starts_with("GL_") && name != "VULKAN" && name != "__VERSION__") return nullptr;
    const auto [answer, is_new] = answers_.try_emplace(name);
    if (answers_.size() > kMostCompilerQuestions) {
      throw Stop{error("limit", "conditions test more than the limit of {} GL_ names",
                       kMostCompilerQuestions)};
    }
    if (is_new) {
      if (const auto value = (*compiler_macros_)(stage_, name))
        answer->second = std::to_string(*value);
    }
    return answer->second.empty() ? nullptr : &answer->second;
  }

  const CompilerMacros* compiler_macros_;
  Stage stage_ = Stage::Vertex;
  Macros macros_;
  std::map<std::string_view, std::string> answers_;
  std::vector<Condition> conditions_;
  std::vector<Token> output_;
  Token current_;
  bool stopped_ = false;
  std::optional<Refusal> refusal_;
};

}  // namespace

Result<std::array<PreprocessedStage, 2>> preprocess(const ShaderSource& source,
                                                    const LexedShader& lexed,
                                                    const CompilerMacros& compiler_macros) {
  const LexedText predefined = lex(kRetroArchMacros);
  const auto feed = [&](Preprocessor& preprocessor, std::optional<Stage> stage) {
    for (std::size_t i = 0; i < lexed.size(); ++i) {
      if (source.segments[i].stage == stage) preprocessor.feed(lexed[i]->tokens);
    }
  };
  const auto read_shared_lines = [&](Stage stage) {
    Preprocessor preprocessor(compiler_macros);
    preprocessor.enter(stage);
    preprocessor.feed(predefined.tokens);
    feed(preprocessor, std::nullopt);
    return preprocessor;
  };

  Preprocessor vertex = read_shared_lines(Stage::Vertex);
  Preprocessor fragment =
      vertex.asked_compiler_about_stage() ? read_shared_lines(Stage::Fragment) : vertex;
  std::array<PreprocessedStage, 2> stages;
  for (const Stage stage : kStages) {
    Preprocessor& preprocessor = stage == Stage::Vertex ? vertex : fragment;
    preprocessor.enter(stage);
    feed(preprocessor, stage);
    stages[index_of(stage)] = preprocessor.finish();
    if (const auto& refusal = preprocessor.refusal())
      return blame(source, lexed, refusal->token, refusal->diagnostic);
  }
  return stages;
}

}  // namespace halation::glsl
