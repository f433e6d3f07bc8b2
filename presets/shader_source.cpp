#include "presets/shader_source.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "core/errors.hpp"
#include "core/limits.hpp"
#include "core/path.hpp"
#include "core/text.hpp"
#include "presets/paths.hpp"
#include "presets/vocabulary.hpp"

namespace halation {
namespace {

using Directive = Section::Directive;

bool belongs_to(const Segment& segment, Stage stage) {
  return segment.stage.value_or(stage) == stage;
}

int count_lines(std::string_view text) {
  return static_cast<int>(std::ranges::count(text, '\n')) + (text.ends_with('\n') ? 0 : 1);
}

}  // namespace

class Expander {
 public:
  explicit Expander(ShaderReader& reader) : reader_(reader) {}

  Result<ShaderSource> expand(const std::string& path) {
    const auto shader = reader_.scan(path);
    if (!shader) return in_file_unless_placed(path, shader.error());
    source_.file = (*shader)->file;
    if (!source_.file->text.starts_with("#version ")) {
      return source_.file->at(1, error("no-version",
                                       "the first line of a shader must be '#version 450', with "
                                       "nothing before it and a space, not a tab, within it"));
    }
    note_file(**shader);
    RETURN_IF_FAILED(expand_file(**shader, -1));
    for (const Stage stage : kStages) {
      if (stages_seen_.contains(stage)) continue;
      return in_file(path, error("missing-stage",
                                 "there is no '#pragma stage {}'; it must start its line, with "
                                 "single spaces and no tab between its words",
                                 name_of(stage)));
    }
    source_.digest = Digest::of(contents_.take());
    return std::move(source_);
  }

 private:
  Result<> expand_file(const ShaderFile& shader, int inclusion) {
    bytes_ += shader.file->text.size();
    open_files_.push_back(shader.file);
    for (const Section& section : shader.sections) {
      const Segment segment{&section, stage_, inclusion};
      if (!section.text.empty()) source_.segments.push_back(segment);
      const auto applied = apply_directive(section, inclusion);
      if (applied) continue;
      // An error from further down knows its place already.
      if (!applied.error().location.file.empty()) return applied;
      return source_.blame(segment, section.directive_line, applied.error());
    }
    open_files_.pop_back();
    return {};
  }

  Result<> apply_directive(const Section& section, int inclusion) {
    const std::string& argument = section.argument;
    switch (section.directive) {
      case Directive::Include:
      case Directive::OptionalInclude: return include(section, inclusion);
      case Directive::Stage:
        if (argument != "vertex" && argument != "fragment") {
          return error("bad-pragma",
                       "the stage must be 'vertex' or 'fragment', with nothing after it");
        }
        stage_ = argument == "vertex" ? Stage::Vertex : Stage::Fragment;
        stages_seen_.insert(*stage_);
        break;
      case Directive::Name:
        if (!source_.name.empty())
          return error("bad-pragma", "the shader is already named '{}'", source_.name);
        source_.name = argument;
        break;
      case Directive::Format:
        if (source_.format != Format::Unspecified)
          return error("bad-pragma", "the shader already has a format");
        source_.format = value_of(kFormats, argument).value_or(Format::Unspecified);
        if (source_.format == Format::Unspecified) {
          return error("bad-pragma", "'{}' is no format{}", argument,
                       suggestion(argument, names_in(kFormats)));
        }
        break;
      case Directive::None: break;
    }
    return {};
  }

  Result<> include(const Section& section, int parent) {
    auto known = included_.find(&section);
    if (known == included_.end()) {
      const auto found = find_include(section);
      if (!found) {
        Diagnostic failure = found.error();
        if (failure.location.file.empty()) return failure;
        failure.chain = source_.blame({&section, {}, parent}, 0, {}).chain;
        failure.chain.insert(failure.chain.begin(), {section.file->path, section.directive_line});
        return failure;
      }
      known = included_.emplace(&section, *found).first;
    }
    const ShaderFile* shader = known->second;
    source_.inclusions.push_back({&section, parent, shader != nullptr ? shader->file : nullptr});
    if (shader == nullptr) return {};
    if (std::ranges::find(open_files_, shader->file) != open_files_.end()) {
      return error("include-cycle",
                   "'{}' includes itself, by way of the lines below; guards do not help, "
                   "since includes expand before #if is read",
                   shader->file->path);
    }
    if (open_files_.size() > limits::kIncludeDepth) {
      return error("limit", "includes nest deeper than the limit of {}", limits::kIncludeDepth);
    }
    if (bytes_ + shader->file->text.size() > limits::kShaderBytes) {
      return error("limit", "with its includes, the shader is larger than the limit of {} MiB",
                   limits::kShaderBytes / limits::kMebibyte);
    }
    return expand_file(*shader, static_cast<int>(source_.inclusions.size()) - 1);
  }

  // Null for an optional include that is not there.
  Result<const ShaderFile*> find_include(const Section& section) {
    const std::string wanted = include_path(section.file->path, section.argument);
    const std::string found = reader_.files_.locate(wanted).value_or(wanted);
    if (section.directive == Directive::OptionalInclude &&
        reader_.files_.status(found).kind != FileKind::Regular) {
      contents_(Digest{});
      return nullptr;
    }
    ASSIGN_OR_RETURN(const ShaderFile* shader, reader_.scan(found));
    if (found != wanted) warn(section, wrong_case_warning(section.argument));
    if (section.argument.find('\\') != std::string::npos) {
      warn(section,
           warning("windows-only-path", "in an #include, RetroArch takes '\\' only on Windows"));
    }
    if (shader->file->text.empty() && section.directive == Directive::Include) {
      warn(section, warning("not-in-retroarch", "RetroArch refuses to include an empty file"));
    }
    note_file(*shader);
    if (files_.size() > limits::kFilesPerPreset) {
      return error("limit", "the shader includes more than the limit of {} files",
                   limits::kFilesPerPreset);
    }
    return shader;
  }

  void note_file(const ShaderFile& shader) {
    const auto [entry, is_new] = files_.try_emplace(shader.file, files_.size());
    // The number tells two files of equal text apart, since their includes may differ.
    contents_(shader.file->digest, static_cast<std::uint32_t>(entry->second));
    if (!is_new) return;
    source_.warnings.insert(source_.warnings.end(), shader.warnings.begin(), shader.warnings.end());
  }

  void warn(const Section& section, Diagnostic diagnostic) {
    source_.warnings.push_back(section.blame_directive(std::move(diagnostic)));
  }

  ShaderReader& reader_;
  ShaderSource source_;
  std::optional<Stage> stage_;
  std::unordered_set<Stage> stages_seen_;
  std::vector<const TextFile*> open_files_;
  std::unordered_map<const TextFile*, std::size_t> files_;
  std::unordered_map<const Section*, const ShaderFile*> included_;
  ByteWriter contents_;
  std::size_t bytes_ = 0;
};

std::string ShaderSource::text(Stage stage) const {
  std::string text;
  for (const Segment& segment : segments) {
    if (!belongs_to(segment, stage)) continue;
    text += segment.section->text;
    if (!text.ends_with('\n')) text += '\n';
  }
  std::erase(text, '\r');
  return text;
}

Diagnostic ShaderSource::blame(Stage stage, int line, Diagnostic diagnostic) const {
  const Segment* last = nullptr;
  int length = 0;
  for (const Segment& segment : segments) {
    if (!belongs_to(segment, stage)) continue;
    if (last != nullptr && line <= length) break;
    line -= length;
    last = &segment;
    length = count_lines(segment.section->text);
  }
  if (last == nullptr || line < 1) return in_file(file->path, std::move(diagnostic));
  return blame(*last, last->section->first_line + std::min(line, length) - 1,
               std::move(diagnostic));
}

Diagnostic ShaderSource::blame(const Segment& segment, int line, Diagnostic diagnostic) const {
  for (int index = segment.inclusion; index >= 0;) {
    const Inclusion& inclusion = inclusions[static_cast<std::size_t>(index)];
    diagnostic.chain.push_back(
        {inclusion.directive->file->path, inclusion.directive->directive_line});
    index = inclusion.parent;
  }
  return segment.section->file->at(line, std::move(diagnostic));
}

std::string include_path(const std::string& includer, std::string_view written) {
  std::string path(written);
  std::ranges::replace(path, '\\', '/');
  return path::join(path::folder(includer), path);
}

Result<const ShaderFile*> ShaderReader::scan(const std::string& path) {
  const Result<TextFile>& file = files_.text(path);
  if (!file) return file.error();
  const auto& shader = scanned_.get(path, [&] { return scan_shader_file(*file); });
  if (!shader) return shader.error();
  return &*shader;
}

const Result<ShaderSource>& ShaderReader::read(const std::string& path) {
  return sources_.get(path, [&] { return Expander(*this).expand(path); });
}

Result<std::vector<Parameter>> merge_parameters(std::span<const ShaderSource* const> passes) {
  struct First {
    const ParameterDeclaration* declaration;
    const TextFile* file;
  };
  std::vector<Parameter> parameters;
  std::unordered_map<std::string_view, First> firsts;
  std::unordered_set<const Section*> seen;
  for (const ShaderSource* source : passes) {
    for (const Segment& segment : source->segments) {
      if (segment.section->parameters.empty() || !seen.insert(segment.section).second) continue;
      for (const ParameterDeclaration& declaration : segment.section->parameters) {
        const Parameter& parameter = declaration.parameter;
        const auto [first, is_new] =
            firsts.try_emplace(parameter.name, First{&declaration, segment.section->file});
        if (is_new) parameters.push_back(parameter);
        if (const Parameter& earlier = first->second.declaration->parameter; earlier != parameter) {
          return source->blame(
              segment, declaration.line,
              error("parameter-conflict",
                    "'{}' differs from its declaration at {}:{} (\"{}\" {} {} {} {}); "
                    "repeats must agree in the label and all four numbers",
                    parameter.name, first->second.file->path, first->second.declaration->line,
                    earlier.label, earlier.initial, earlier.minimum, earlier.maximum,
                    earlier.step));
        }
        if (parameters.size() > limits::kParameters) {
          return source->blame(segment, declaration.line,
                               error("limit", "there are more than the limit of {} parameters",
                                     limits::kParameters));
        }
      }
    }
  }
  return parameters;
}

}  // namespace halation
