#include "presets/shader_file.hpp"

#include <algorithm>
#include <cmath>

#include "core/errors.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace halation::presets {
namespace {

using Directive = FileChunk::Directive;

constexpr std::size_t kRetroArchNameBytes = 63;

std::optional<std::string_view> consume_quoted(std::string_view& text) {
  const std::size_t open = text.find('"');
  const std::size_t close = open == std::string_view::npos ? open : text.find('"', open + 1);
  if (close == std::string_view::npos) return std::nullopt;
  const std::string_view quoted = text.substr(open + 1, close - open - 1);
  text.remove_prefix(close + 1);
  return quoted;
}

Result<Parameter> parse_parameter(std::string_view text) {
  text = trim_start(text);
  Parameter parameter;
  parameter.name.assign(text.begin(), std::ranges::find_if(text, is_blank));
  text = trim_start(text.substr(parameter.name.size()));
  const auto label = text.starts_with('"') ? consume_quoted(text) : std::nullopt;
  if (!label) {
    return error(Code::BadPragma,
                 "expected: #pragma parameter NAME \"label\" initial minimum maximum "
                 "[step], with straight quotes");
  }
  parameter.label = *label;
  for (const auto& [what, field] : {std::pair{"initial value", &parameter.initial},
                                    {"minimum", &parameter.minimum},
                                    {"maximum", &parameter.maximum}}) {
    const std::string_view before = trim(text);
    const auto number = consume_float(text);
    if (!number || !std::isfinite(*number)) {
      return error(Code::BadPragma,
                   "cannot read the {} of '{}' from '{}'; write plain numbers such as "
                   "0.5, with no 'f' and no comma",
                   what, parameter.name, before);
    }
    *field = *number;
  }
  const auto step = consume_float(text);
  parameter.step =
      step && std::isfinite(*step) ? *step : 0.1F * (parameter.maximum - parameter.minimum);
  parameter.value = parameter.initial;
  return parameter;
}

class Scanner {
 public:
  explicit Scanner(const TextFile& file) : lines_(file.text), shader_{&file, {}, {}} {}

  Result<ShaderFile> scan() {
    if (shader_.file->had_byte_order_mark)
      warn("RetroArch refuses a shader with a byte order mark");
    start_chunk();
    while (lines_.next()) {
      if (!lines_.text().starts_with('#')) {
        warn_if_near_miss();
        continue;
      }
      const auto scanned = scan_directive(lines_.text());
      if (!scanned) errors.push_back(shader_.file->at(lines_.number(), scanned.error()));
      if (errors.size() == limits::kRepeatedWarnings) break;
    }
    if (!errors.empty()) return errors.front();
    return std::move(shader_);
  }

  Diagnostics errors;

 private:
  Result<> scan_directive(std::string_view line) {
    while (line.ends_with('\r')) line.remove_suffix(1);
    if (consume(line, "#pragma parameter ")) return add_parameter(line);
    if (consume(line, "#include ")) return add_include(Directive::Include, line);
    if (consume(line, "#pragma include_optional "))
      return add_include(Directive::OptionalInclude, line);
    if (consume(line, "#pragma stage ")) {
      if (line != trim(line))
        warn("in RetroArch, spaces around the stage's name hide all the code that follows");
      end_chunk(Directive::Stage, trim(line));
    } else if (consume(line, "#pragma name ")) {
      end_chunk(Directive::Name, trim(line));
    } else if (consume(line, "#pragma format ")) {
      end_chunk(Directive::Format, trim(line));
    } else {
      warn_if_near_miss();
    }
    return {};
  }

  void warn_if_near_miss() {
    std::string_view line = trim_start(lines_.text());
    if (!consume(line, "#")) return;
    line = trim_start(line);
    if (line.starts_with("include") && shader_.skipped_include == 0)
      shader_.skipped_include = lines_.number();
    if (!consume(line, "pragma")) return;
    line = trim_start(line);
    if (line.starts_with("parameter") || line.starts_with("format") || line.starts_with("name") ||
        line.starts_with("stage")) {
      warn(
          "this pragma is skipped: it must start its line, with single spaces between its first "
          "words",
          Code::SkippedLine);
    }
  }

  Result<> add_parameter(std::string_view text) {
    ASSIGN_OR_RETURN(Parameter parameter, parse_parameter(text));
    if (std::max(parameter.name.size(), parameter.label.size()) > kRetroArchNameBytes) {
      warn("RetroArch takes at most 63 bytes for a parameter's name or label");
    }
    const std::string_view numbers = text.substr(text.rfind('"') + 1);
    const std::size_t comma = numbers.substr(0, numbers.find("//")).find(',');
    if (comma != std::string_view::npos && comma + 1 < numbers.size() &&
        is_digit(numbers[comma + 1])) {
      warn("a number ends at its comma; write a decimal point", Code::MisreadValue);
    }
    shader_.chunks.back().parameters.push_back({std::move(parameter), lines_.number()});
    return {};
  }

  Result<> add_include(Directive directive, std::string_view text) {
    const auto path = consume_quoted(text);
    if (!path || path->empty())
      return error(Code::BadInclude, "expected a path between straight quotes (\")");
    end_chunk(directive, *path);
    return {};
  }

  void start_chunk() {
    shader_.chunks.push_back({shader_.file, lines_.rest(), lines_.number() + 1});
  }

  void end_chunk(Directive directive, std::string_view argument) {
    FileChunk& chunk = shader_.chunks.back();
    chunk.text = {chunk.text.data(), lines_.text().data()};
    chunk.directive = directive;
    const bool is_path = directive == Directive::Include || directive == Directive::OptionalInclude;
    chunk.argument = is_path ? shader_.file->on_disk(argument) : argument;
    chunk.directive_line = lines_.number();
    start_chunk();
  }

  void warn(std::string_view message, Code code = Code::NotInRetroArch) {
    if (shader_.warnings.size() == limits::kRepeatedWarnings) return;
    shader_.warnings.push_back(
        shader_.file->at(std::max(lines_.number(), 1), warning(code, "{}", message)));
  }

  Lines lines_;
  ShaderFile shader_;
};

}  // namespace

Diagnostic misplaced_include() {
  return error(Code::GlslError, "'#include \"' must start its line, spelt with exactly one space");
}

Diagnostics directive_errors(const TextFile& file) {
  Scanner scanner(file);
  (void)scanner.scan();
  return std::move(scanner.errors);
}

Result<ShaderFile> scan_shader_file(const TextFile& file) { return Scanner(file).scan(); }

}  // namespace halation::presets
