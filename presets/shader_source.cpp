#include "presets/shader_source.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "core/bytes.hpp"
#include "core/errors.hpp"
#include "core/files/path.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "core/unicode.hpp"
#include "presets/formats.hpp"
#include "presets/paths.hpp"

namespace halation::presets {
namespace {

using Directive = FileChunk::Directive;

// This is the memory that an #include takes beyond its text, allowing for vectors' spare capacity.
constexpr std::size_t kBytesPerInclusion = 2 * (sizeof(Inclusion) + 2 * sizeof(ExpandedChunk));

}  // namespace

class Expander {
 public:
  explicit Expander(ShaderReader& reader) : reader_(reader) {}

  Result<ShaderSource> expand(const std::string& path) {
    const auto shader = reader_.scan(path);
    if (!shader) return in_file_unless_placed(path, shader.error());
    source_.file = (*shader)->file;
    if (!source_.file->text.starts_with("#version ")) {
      return source_.file->at(1, error(Code::NoVersion,
                                       "the first line of a shader must be '#version 450', with "
                                       "nothing before it and a space, not a tab, within it"));
    }
    note_file(**shader);
    RETURN_IF_FAILED(expand_file(**shader, -1));
    for (const Stage stage : kStages) {
      if (stages_seen_.contains(stage)) continue;
      // The stage may well be in the file that was not included.
      if (skipped_include_) return *skipped_include_;
      return in_file(path, error(Code::MissingStage,
                                 "there is no '#pragma stage {}'; it must start its line, with "
                                 "single spaces and no tab between its words",
                                 name_of(stage)));
    }
    source_.bytes = bytes_ + source_.inclusions.size() * kBytesPerInclusion;
    source_.digest = Digest::of(contents_.take());
    return std::move(source_);
  }

 private:
  Result<> expand_file(const ShaderFile& shader, int inclusion) {
    bytes_ += shader.file->text.size();
    open_files_.push_back(shader.file);
    for (const FileChunk& chunk : shader.chunks) {
      const ExpandedChunk expanded{&chunk, stage_, inclusion};
      if (!chunk.text.empty()) source_.chunks.push_back(expanded);
      ASSIGN_OR_RETURN(const ShaderFile* included, follow_directive(expanded));
      if (included != nullptr)
        RETURN_IF_FAILED(expand_file(*included, static_cast<int>(source_.inclusions.size()) - 1));
    }
    open_files_.pop_back();
    return {};
  }

  // Acts on the directive that ends a chunk, and returns the file to expand there, if any.
  Result<const ShaderFile*> follow_directive(const ExpandedChunk& expanded) {
    const FileChunk& chunk = *expanded.chunk;
    const auto at_directive = [&](Diagnostic failure) {
      return source_.at_line(expanded, chunk.directive_line, std::move(failure));
    };
    if (chunk.directive != Directive::Include && chunk.directive != Directive::OptionalInclude) {
      const Result<> applied = apply_pragma(chunk);
      if (!applied) return at_directive(applied.error());
      return nullptr;
    }
    auto known = included_.find(&chunk);
    if (known == included_.end()) {
      const Result<Included> found = open_include(chunk);
      if (!found) return in_included_file(found.error(), at_directive(found.error()));
      known = included_.emplace(&chunk, *found).first;
    }
    const auto [shader, is_spelt_exactly] = known->second;
    source_.inclusions.push_back(
        {&chunk, expanded.inclusion, shader != nullptr ? shader->file : nullptr, is_spelt_exactly});
    const Result<> checked = check_inclusion(shader);
    if (!checked) return at_directive(checked.error());
    return shader;
  }

  // An error on a line of the included file is reported there, with the #include in its chain.
  static Diagnostic in_included_file(Diagnostic failure, Diagnostic at_include) {
    if (failure.location == Location{}) return at_include;
    failure.chain = std::move(at_include.chain);
    failure.chain.insert(failure.chain.begin(), at_include.location);
    return failure;
  }

  Result<> apply_pragma(const FileChunk& chunk) {
    const std::string& argument = chunk.argument;
    switch (chunk.directive) {
      case Directive::Stage:
        if (argument != "vertex" && argument != "fragment") {
          return error(Code::BadPragma,
                       "the stage must be 'vertex' or 'fragment', with nothing after it");
        }
        stage_ = argument == "vertex" ? Stage::Vertex : Stage::Fragment;
        stages_seen_.insert(*stage_);
        break;
      case Directive::Name:
        if (!source_.name.empty())
          return error(Code::BadPragma, "the shader is already named '{}'", source_.name);
        source_.name = argument;
        break;
      case Directive::Format:
        if (source_.format != Format::Unspecified)
          return error(Code::BadPragma, "the shader already has a format");
        source_.format = value_of(kFormats, argument).value_or(Format::Unspecified);
        if (source_.format == Format::Unspecified) {
          return error(Code::BadPragma, "'{}' is not a valid format{}", argument,
                       suggestion(argument, names_in(kFormats)));
        }
        break;
      default: break;
    }
    return {};
  }

  Result<> check_inclusion(const ShaderFile* shader) const {
    if (source_.inclusions.size() > limits::kInclusions) {
      return error(Code::Limit, "the shader expands more than the limit of {} includes",
                   limits::kInclusions);
    }
    if (shader == nullptr) return {};
    if (std::ranges::find(open_files_, shader->file) != open_files_.end()) {
      return error(Code::IncludeCycle,
                   "'{}' includes itself through the lines below; guards do not help, since "
                   "includes expand before #if is read",
                   shader->file->path);
    }
    if (open_files_.size() > limits::kIncludeDepth) {
      return error(Code::Limit, "includes nest deeper than the limit of {}", limits::kIncludeDepth);
    }
    if (bytes_ + shader->file->text.size() > limits::kShaderBytes) {
      return error(Code::Limit, "with its includes, the shader is larger than the limit of {} MiB",
                   limits::kShaderBytes / limits::kMebibyte);
    }
    return {};
  }

  struct Included {
    const ShaderFile* shader = nullptr;  // Null for an optional include that is not there.
    bool is_spelt_exactly = true;
  };

  Result<Included> open_include(const FileChunk& chunk) {
    ASSIGN_OR_RETURN(const IncludeTarget target,
                     find_include(reader_.files_, chunk.file->path, chunk.argument));
    if (chunk.directive == Directive::OptionalInclude &&
        reader_.files_.status(target.path).kind != FileKind::Regular) {
      contents_(Digest{});
      return Included{};
    }
    ASSIGN_OR_RETURN(const ShaderFile* shader, reader_.scan(target.path));
    if (!target.is_spelt_exactly) warn(chunk, wrong_case_warning(to_utf8(chunk.argument)));
    if (chunk.argument.find('\\') != std::string::npos) {
      warn(chunk,
           warning(Code::WindowsOnlyPath, "in an #include, RetroArch takes '\\' only on Windows"));
    }
    if (shader->file->text.empty() && chunk.directive == Directive::Include) {
      warn(chunk, warning(Code::NotInRetroArch, "RetroArch refuses to include an empty file"));
    }
    note_file(*shader);
    if (files_.size() > limits::kFilesPerPreset) {
      return error(Code::Limit, "the shader includes more than the limit of {} files",
                   limits::kFilesPerPreset);
    }
    return Included{shader, target.is_spelt_exactly};
  }

  void note_file(const ShaderFile& shader) {
    const auto [entry, is_new] = files_.try_emplace(shader.file, files_.size());
    // The number tells two files of equal text apart, since their includes may differ.
    contents_(shader.file->digest, static_cast<std::uint32_t>(entry->second));
    if (!is_new) return;
    if (shader.skipped_include != 0 && !skipped_include_)
      skipped_include_ = shader.file->at(shader.skipped_include, misplaced_include());
    source_.warnings.insert(source_.warnings.end(), shader.warnings.begin(), shader.warnings.end());
  }

  void warn(const FileChunk& chunk, Diagnostic diagnostic) {
    if (++include_warnings_ > limits::kRepeatedWarnings) return;
    source_.warnings.push_back(chunk.at_directive(std::move(diagnostic)));
  }

  ShaderReader& reader_;
  ShaderSource source_;
  std::optional<Stage> stage_;
  std::unordered_set<Stage> stages_seen_;
  std::vector<const TextFile*> open_files_;
  std::unordered_map<const TextFile*, std::size_t> files_;
  std::unordered_map<const FileChunk*, Included> included_;
  std::optional<Diagnostic> skipped_include_;
  std::size_t include_warnings_ = 0;
  ByteWriter contents_;
  std::size_t bytes_ = 0;
};

Diagnostic ShaderSource::at_line(const ExpandedChunk& expanded, int line,
                                 Diagnostic diagnostic) const {
  for (int index = expanded.inclusion; index >= 0;) {
    const Inclusion& inclusion = inclusions[static_cast<std::size_t>(index)];
    diagnostic.chain.push_back(
        {inclusion.directive->file->path, inclusion.directive->directive_line});
    index = inclusion.parent;
  }
  return expanded.chunk->file->at(line, std::move(diagnostic));
}

Result<IncludeTarget> find_include(Snapshot& files, const std::string& includer,
                                   std::string_view written) {
  std::string relative(written);
  std::ranges::replace(relative, '\\', '/');
  const bool is_converted = !is_utf8(relative);
  if (is_converted) {
    const std::string exact = path::join(path::folder(includer), relative);
    RETURN_IF_FAILED(files.check_named_by(includer, exact));
    if (files.status(exact).kind == FileKind::Regular) return IncludeTarget{exact};
    relative = to_utf8(relative);
  }
  std::vector<std::string> missing;
  // If the shader was reached through a symbolic link, its paths may be relative to its real
  // folder.
  for (const bool follows_links : {false, true}) {
    const std::string& base = follows_links ? files.real_path(includer) : includer;
    if (follows_links && base == includer) break;
    const std::string wanted = path::join(path::folder(base), relative);
    RETURN_IF_FAILED(files.check_named_by(base, wanted));
    ASSIGN_OR_RETURN(const std::string found, files.find_file(wanted));
    if (files.status(wanted).kind == FileKind::Missing) missing.push_back(wanted);
    const FileKind kind = files.status(found).kind;
    if (kind != FileKind::Missing && kind != FileKind::Forbidden)
      return IncludeTarget{found, found == wanted && !is_converted, std::move(missing)};
  }
  return IncludeTarget{path::join(path::folder(includer), relative), true, std::move(missing)};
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
  std::unordered_set<const FileChunk*> seen;
  for (const ShaderSource* source : passes) {
    for (const ExpandedChunk& expanded : source->chunks) {
      if (expanded.chunk->parameters.empty() || !seen.insert(expanded.chunk).second) continue;
      for (const ParameterDeclaration& declaration : expanded.chunk->parameters) {
        const Parameter& parameter = declaration.parameter;
        const auto [first, is_new] =
            firsts.try_emplace(parameter.name, First{&declaration, expanded.chunk->file});
        if (is_new) parameters.push_back(parameter);
        if (const Parameter& earlier = first->second.declaration->parameter; earlier != parameter) {
          return source->at_line(
              expanded, declaration.line,
              error(Code::ParameterConflict,
                    "'{}' differs from its declaration at {}:{} (\"{}\" {} {} {} {}); repeated "
                    "declarations must have the same label and the same four numbers",
                    parameter.name, first->second.file->path, first->second.declaration->line,
                    earlier.label, earlier.initial, earlier.minimum, earlier.maximum,
                    earlier.step));
        }
        if (parameters.size() > limits::kParameters) {
          return source->at_line(
              expanded, declaration.line,
              error(Code::Limit, "there are more than the limit of {} parameters",
                    limits::kParameters));
        }
      }
    }
  }
  return parameters;
}

}  // namespace halation::presets
