#include "glsl/preprocessor.hpp"

#include <algorithm>
#include <map>

#include "core/errors.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "glsl/integers.hpp"
#include "glsl/value_sizes.hpp"

namespace halation::glsl {
namespace {

// Each lookup of a predefined macro runs glslang's own preprocessor, so their number is limited.
constexpr std::size_t kMostPredefinedLookups = 1024;
constexpr std::size_t kDeepestConditional = 65;  // This is glslang's limit.

bool is_plain_integer(const Token& token) {
  std::string_view text = token.text();
  return consume_integer(text) && text.empty();
}

Diagnostic stray_token(const Token& token) {
  if (token.is_hash()) return error(Code::GlslError, "a '#' must be the first thing on its line");
  if ((*token.start & 0x80) == 0)
    return error(Code::GlslError, "'{}': unexpected token", token.text());
  return error(Code::GlslError,
               "GLSL takes only ASCII outside comments; look for a curly quote, a long dash or a "
               "no-break space");
}

// Preprocesses one stage. It can be copied after the lines that both stages share, and each copy
// then continues with its own stage's lines.
class Preprocessor {
 public:
  Preprocessor(const CompilerMacros& compiler_macros, Stage stage)
      : compiler_macros_(&compiler_macros), stage_(stage) {}

  void enter(Stage stage) { stage_ = stage; }

  /// Returns whether the lines so far mean the same in both stages, whatever follows them.
  bool can_be_shared() const {
    return !predefined_values_.contains("GL_VERTEX_SHADER") &&
           !predefined_values_.contains("GL_FRAGMENT_SHADER") &&
           (output_.empty() || !macros_.may_expand(output_.back()));
  }

  std::optional<TokenError> feed(std::span<const TokenSource::Part> parts) {
    // Keep the source alive, since macros may point into lines that it has joined.
    TokenSource& source = *sources_.emplace_back(std::make_shared<TokenSource>(parts));
    const PredefinedMacros in_code = [&](const Token& name) {
      if (name.is("__LINE__")) return std::optional(source.line());
      if (name.is("__FILE__") && has_renamed_file_)
        throw PreprocessError{error(
            Code::Unsupported, "__FILE__ has no reliable value after a #line that names a file")};
      return name.is("__FILE__") ? 0 : compiler_macro(name);
    };
    source.is_in_conditional = !conditionals_.empty();
    try {
      while (source.peek() != nullptr) step(source, in_code);
    } catch (const PreprocessError& stop) {
      return TokenError{current_, stop.reason};
    }
    return std::nullopt;
  }

  std::optional<TokenError> check() const {
    if (!conditionals_.empty())
      return TokenError{conditionals_.back().start,
                        error(Code::GlslError, "this #if has no #endif")};
    if (auto failure = check_intrinsics()) return failure;
    if (auto failure = check_nesting(output_)) return failure;
    return check_value_sizes(output_);
  }

  PreprocessedStage finish() { return {std::move(output_), std::move(lines_), std::move(macros_)}; }

 private:
  struct Conditional {
    Token start;
    bool is_active = false;
    bool is_branch_taken = false;  // No later branch can be taken.
    bool has_else = false;
  };

  bool is_active() const { return conditionals_.empty() || conditionals_.back().is_active; }

  void step(TokenSource& source, const PredefinedMacros& predefined) {
    current_ = *source.peek();
    if (current_.starts_line && current_.is_hash()) {
      directive(source.take_line(), source);
      source.is_in_conditional = !conditionals_.empty();
      return;
    }
    if (!is_active()) return source.skip_to_directive();

    const std::size_t first = output_.size();
    if (source.take_new_line() || current_.is_on_new_line) note_line();
    if (macros_.may_expand(current_)) {
      macros_.expand(source, predefined, output_);
    } else {
      macros_.spend(current_.length);
      output_.push_back(source.take());
      source.take_new_line();
    }
    // glslang would read these as the start of a directive or as the joining of two lines.
    for (const Token& token : Tokens(output_).subspan(first)) {
      if (token.kind == Token::Kind::Stray || token.is_hash())
        throw PreprocessError{stray_token(token)};
    }
  }

  void note_line() {
    if (!lines_.empty() && lines_.back().index == output_.size()) lines_.pop_back();
    lines_.push_back({output_.size(), current_});
  }

  void directive(Tokens line, TokenSource& source) {
    // While it skips lines, glslang takes any run of '#' for the start of a directive.
    const auto name = is_active() ? line.begin() + (line[0].is('#') ? 1 : 0)
                                  : std::ranges::find_if_not(line, &Token::is_hash);
    if (name == line.end()) return;
    const Tokens rest(name + 1, line.end());
    if (is_active()) {
      for (const Token& token : rest) source.check_float_suffix(token);
    }
    if (!conditional_directive(*name, rest) && is_active()) other_directive(*name, rest, source);
    // RetroArch restores the true line number after each of these two directives.
    if (name->is("endif") || name->is("pragma")) source.renumber(std::nullopt);
  }

  // Returns false for a directive of another kind.
  bool conditional_directive(const Token& name, Tokens rest) {
    if (name.is("if") || name.is("ifdef") || name.is("ifndef")) {
      if (conditionals_.size() == kDeepestConditional)
        throw PreprocessError{
            error(Code::Limit, "#if nests deeper than the limit of {}", kDeepestConditional)};
      const bool enclosing = is_active();
      const bool taken = enclosing && test(name, rest);
      conditionals_.push_back({name, taken, taken || !enclosing});
      return true;
    }
    if (!name.is("elif") && !name.is("else") && !name.is("endif")) return false;
    if (conditionals_.empty())
      throw PreprocessError{error(Code::GlslError, "this #{} has no #if", name.text())};
    if (!name.is("elif") && !rest.empty()) {
      throw PreprocessError{
          error(Code::GlslError, "nothing but a comment may follow #{} on its line", name.text())};
    }
    if (name.is("endif")) {
      conditionals_.pop_back();
      return true;
    }
    Conditional& conditional = conditionals_.back();
    if (conditional.has_else)
      throw PreprocessError{error(Code::GlslError, "this #{} comes after #else", name.text())};
    conditional.has_else = name.is("else");
    conditional.is_active =
        !conditional.is_branch_taken && (conditional.has_else || test(name, rest));
    conditional.is_branch_taken |= conditional.is_active;
    return true;
  }

  void other_directive(const Token& name, Tokens rest, TokenSource& source) {
    if (name.is("define")) {
      macros_.define(rest);
    } else if (name.is("undef")) {
      macros_.undefine(rest);
    } else if (name.is("line")) {
      source.renumber(line_number(rest));
    } else if (name.is("version") || name.is("extension") || name.is("pragma")) {
      forward_directive(name, rest);
    } else if (name.is("include")) {
      throw PreprocessError{presets::misplaced_include()};
    } else if (name.is("error")) {
      throw PreprocessError{error(Code::GlslError, "{}", spell(name, rest))};
    } else {
      throw PreprocessError{error(Code::GlslError, "'#{}' is not a valid directive", name.text())};
    }
  }

  static std::string spell(const Token& name, Tokens rest) {
    std::string line = fmt::format("#{}", name.text());
    for (const Token& token : rest)
      line.append(" ").append(token.kind == Token::Kind::Stray ? "?" : token.text());
    return line;
  }

  void forward_directive(const Token& name, Tokens rest) {
    if (name.is("pragma") && (rest.empty() || rest[0].is("parameter"))) return;
    const std::string_view line = macros_.keep(spell(name, rest));
    if (line.size() > UINT16_MAX)
      throw PreprocessError{
          error(Code::Limit, "a directive is longer than the limit of {} bytes", UINT16_MAX)};
    if (name.is("version") && version_line_.empty()) {
      version_line_ = line;
      if (line.ends_with(" es")) macros_.follow_es_rules();
    }
    if (name.is("extension") && !rest.empty() && !rest.back().is("disable"))
      has_intrinsics_ |= rest[0].is("GL_EXT_spirv_intrinsics") || rest[0].is("all");
    note_line();
    output_.push_back(
        {line.data(), 0, static_cast<std::uint16_t>(line.size()), Token::Kind::Directive});
  }

  std::vector<Token> expand_condition(Tokens tokens) {
    std::vector<Token> expanded = macros_.expand_condition(tokens, [&](const Token& name) {
      if (!name.is("__LINE__") && !name.is("__FILE__")) return compiler_macro(name);
      throw PreprocessError{
          error(Code::Unsupported,
                "a condition cannot test {}, whose value depends on how the includes are joined",
                name.text())};
    });
    if (const auto failure = check_nesting(expanded)) throw PreprocessError{failure->diagnostic};
    return expanded;
  }

  std::optional<std::int64_t> evaluate(Tokens tokens) const {
    const auto is_allowed = [](const Token& token) {
      return token.kind != Token::Kind::Number || is_plain_integer(token);
    };
    if (!std::ranges::all_of(tokens, is_allowed)) return std::nullopt;
    return evaluate_integer(tokens, macros_.is_es());
  }

  bool test(const Token& directive, Tokens rest) {
    if (directive.is("ifdef") || directive.is("ifndef")) {
      if (rest.size() != 1 || !rest[0].is_identifier())
        throw PreprocessError{
            error(Code::GlslError, "#{} takes one name, and nothing more", directive.text())};
      const auto predefined = [&](const Token& name) { return compiler_macro(name); };
      return macros_.is_defined(rest[0], predefined) == directive.is("ifdef");
    }
    if (const auto value = evaluate(expand_condition(rest))) return *value != 0;
    throw PreprocessError{
        error(Code::GlslError,
              "the condition must be arithmetic on plain integers, with no division by zero")};
  }

  // Evaluates a #line directive. The line number may be followed by a file's number or name.
  int line_number(Tokens rest) {
    const std::vector<Token> tokens = expand_condition(rest);
    auto value = evaluate(tokens);
    if (!value && !tokens.empty() && tokens.back().kind != Token::Kind::Punctuation) {
      value = evaluate(Tokens(tokens).first(tokens.size() - 1));
      has_renamed_file_ = true;
    }
    if (!value) throw PreprocessError{error(Code::GlslError, "#line needs the number of a line")};
    return static_cast<int>(*value);
  }

  std::optional<int> compiler_macro(const Token& token) {
    const std::string_view name = token.text();
    if (!name.starts_with("GL_") && name != "__VERSION__") return std::nullopt;
    const auto [answer, is_new] = predefined_values_.try_emplace(name);
    if (predefined_values_.size() > kMostPredefinedLookups) {
      throw PreprocessError{error(Code::Limit,
                                  "the shader uses more than the limit of {} GL_ names",
                                  kMostPredefinedLookups)};
    }
    if (is_new) answer->second = (*compiler_macros_)(version_line_, stage_, name);
    return answer->second;
  }

  // Rejects uses of GL_EXT_spirv_intrinsics, which lets a shader write any instruction, with any
  // ids, into the module.
  std::optional<TokenError> check_intrinsics() const {
    if (!has_intrinsics_) return std::nullopt;
    const auto found = std::ranges::find_if(
        output_, [](const Token& token) { return token.text().starts_with("spirv_"); });
    if (found == output_.end()) return std::nullopt;
    return TokenError{
        *found,
        error(Code::Unsupported,
              "'{}' writes SPIR-V directly, which cannot be checked or translated", found->text())};
  }

  const CompilerMacros* compiler_macros_;
  Stage stage_;
  std::vector<std::shared_ptr<TokenSource>> sources_;
  Macros macros_;
  std::string_view version_line_;
  bool has_intrinsics_ = false;
  bool has_renamed_file_ = false;
  std::map<std::string_view, std::optional<int>> predefined_values_;
  std::vector<Conditional> conditionals_;
  std::vector<Token> output_;
  std::vector<LineStart> lines_;
  Token current_;
};

std::optional<TokenError> check_lexing(std::span<const TokenSource::Part> parts) {
  for (const TokenSource::Part& part : parts) {
    if (const auto& malformed = part.lexed->malformed)
      return TokenError{malformed->token, error(Code::GlslError, "{}", malformed->cause)};
  }
  const LexedText& last = *parts.back().lexed;
  if (last.end_state == LexerState::Plain) return std::nullopt;
  return TokenError{{last.text.data() + std::min(last.text.rfind("/*"), last.text.size() - 1)},
                    error(Code::GlslError, "a comment is not closed by the end of the stage")};
}

}  // namespace

Result<std::array<PreprocessedStage, 2>> preprocess(const presets::ShaderSource& source,
                                                    const LexedShader& lexed,
                                                    const CompilerMacros& compiler_macros) {
  const LexedText for_vulkan = lex("#define VULKAN 100\n");
  const LexedText for_retroarch = lex(kRetroArchMacros);
  const auto parts_of = [&](std::optional<Stage> stage) {
    std::vector<TokenSource::Part> parts{{&for_vulkan, 0}, {&for_retroarch, 0}};
    for (std::size_t i = 0; i < lexed.size(); ++i) {
      const presets::ExpandedChunk& expanded = source.chunks[i];
      if (!expanded.stage || expanded.stage == stage)
        parts.push_back({lexed[i], expanded.chunk->first_line});
    }
    return parts;
  };

  // The lines that both stages share come first, and are most of a large shader, so they are
  // preprocessed only once where possible.
  const std::vector<TokenSource::Part> shared_parts = parts_of(std::nullopt);
  Preprocessor shared(compiler_macros, Stage::Vertex);
  const bool can_share =
      !check_lexing(shared_parts) && !shared.feed(shared_parts) && shared.can_be_shared();

  std::array<PreprocessedStage, 2> stages;
  const auto read_stage = [&](Stage stage, Preprocessor preprocessor) -> Result<> {
    const std::vector<TokenSource::Part> parts = parts_of(stage);
    preprocessor.enter(stage);
    std::optional<TokenError> failure = check_lexing(parts);
    if (!failure)
      failure = preprocessor.feed(std::span(parts).subspan(can_share ? shared_parts.size() : 0));
    if (!failure) failure = preprocessor.check();
    if (failure) return at_token(source, lexed, failure->token, failure->diagnostic);
    stages[index_of(stage)] = preprocessor.finish();
    return {};
  };
  if (!can_share) shared = Preprocessor(compiler_macros, Stage::Vertex);
  RETURN_IF_FAILED(read_stage(Stage::Vertex, shared));
  RETURN_IF_FAILED(read_stage(Stage::Fragment, std::move(shared)));
  return stages;
}

std::string print(const PreprocessedStage& stage, std::vector<Token>& origins) {
  std::string text;
  auto line = stage.lines.begin();
  for (std::size_t i = 0; i < stage.tokens.size(); ++i) {
    if (line != stage.lines.end() && line->index == i) {
      if (!text.empty() && text.back() != '\n') text += '\n';
      origins.push_back(line++->origin);
    }
    append_token(text, stage.tokens[i]);
  }
  return text;
}

}  // namespace halation::glsl
