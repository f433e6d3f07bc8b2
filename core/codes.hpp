// The table of diagnostic codes. Hosts match on their names, so a name never changes.
// docs/command.md describes each, and a test checks that it agrees with this table.
#pragma once

#include <algorithm>
#include <string_view>

namespace halation {

enum class Code {
  AbsolutePath,
  BadArgument,
  BadBinding,
  BadChecksum,
  BadDefault,
  BadImage,
  BadInclude,
  BadInterface,
  BadPack,
  BadPragma,
  BadRange,
  BadReference,
  BadSpirv,
  BadTarget,
  BadValue,
  BakedParameter,
  BrokenPresets,
  CacheUnwritable,
  Cancelled,
  CannotSave,
  DriverRefused,
  DuplicateKey,
  Encoding,
  FileChanged,
  FileNotFound,
  ForbiddenPath,
  GlslError,
  GpuError,
  IgnoredKey,
  IncludeCycle,
  InternalError,
  IoError,
  Limit,
  MisreadValue,
  MissingKey,
  MissingReturn,
  MissingStage,
  MisspeltPragma,
  NameClash,
  NanPixel,
  NeedsPreset,
  NoCompiler,
  NoPasses,
  NoRoot,
  NoSuchEntry,
  NotAFile,
  NotCached,
  NotDrawnYet,
  NotInRetroArch,
  NoVersion,
  OutOfMemory,
  OutOfRange,
  ParameterConflict,
  ReferenceCycle,
  SamplerMismatch,
  SkippedLine,
  TargetError,
  TargetNotPacked,
  UnknownParameter,
  UnknownSampler,
  UnknownUniform,
  UnsetVariable,
  Unsupported,
  UnusedParameter,
  UnusedTexture,
  UnwrittenOutput,
  UnwrittenPosition,
  UnwrittenVarying,
  Usage,
  WindowsOnlyPath,
  WrongType,
};

enum class CodeKind {
  Input,   ///< A file or an argument is at fault.
  Lint,    ///< A warning for authors, which `check` can allow or deny.
  Usage,   ///< The command line is wrong.
  System,  ///< The disk, the memory, the GPU or Halation itself is at fault.
  Notice,  ///< A warning about the cache, which no change to a preset can fix.
};

struct CodeInfo {
  Code value;
  std::string_view name;
  CodeKind kind;
};

/// The rows are in the order of the enumeration.
inline constexpr CodeInfo kCodes[] = {
    {Code::AbsolutePath, "absolute-path", CodeKind::Lint},
    {Code::BadArgument, "bad-argument", CodeKind::Input},
    {Code::BadBinding, "bad-binding", CodeKind::Input},
    {Code::BadChecksum, "bad-checksum", CodeKind::Lint},
    {Code::BadDefault, "bad-default", CodeKind::Lint},
    {Code::BadImage, "bad-image", CodeKind::Input},
    {Code::BadInclude, "bad-include", CodeKind::Input},
    {Code::BadInterface, "bad-interface", CodeKind::Input},
    {Code::BadPack, "bad-pack", CodeKind::Input},
    {Code::BadPragma, "bad-pragma", CodeKind::Input},
    {Code::BadRange, "bad-range", CodeKind::Lint},
    {Code::BadReference, "bad-reference", CodeKind::Input},
    {Code::BadSpirv, "bad-spirv", CodeKind::Input},
    {Code::BadTarget, "bad-target", CodeKind::Usage},
    {Code::BadValue, "bad-value", CodeKind::Input},
    {Code::BakedParameter, "baked-parameter", CodeKind::Input},
    {Code::BrokenPresets, "broken-presets", CodeKind::Input},
    {Code::CacheUnwritable, "cache-unwritable", CodeKind::Notice},
    {Code::Cancelled, "cancelled", CodeKind::Input},
    {Code::CannotSave, "cannot-save", CodeKind::Input},
    {Code::DriverRefused, "driver-refused", CodeKind::Input},
    {Code::DuplicateKey, "duplicate-key", CodeKind::Lint},
    {Code::Encoding, "encoding", CodeKind::Input},
    {Code::FileChanged, "file-changed", CodeKind::Input},
    {Code::FileNotFound, "file-not-found", CodeKind::Input},
    {Code::ForbiddenPath, "forbidden-path", CodeKind::Input},
    {Code::GlslError, "glsl-error", CodeKind::Input},
    {Code::GpuError, "gpu-error", CodeKind::System},
    {Code::IgnoredKey, "ignored-key", CodeKind::Lint},
    {Code::IncludeCycle, "include-cycle", CodeKind::Input},
    {Code::InternalError, "internal-error", CodeKind::System},
    {Code::IoError, "io-error", CodeKind::System},
    {Code::Limit, "limit", CodeKind::Input},
    {Code::MisreadValue, "misread-value", CodeKind::Lint},
    {Code::MissingKey, "missing-key", CodeKind::Input},
    {Code::MissingReturn, "missing-return", CodeKind::Lint},
    {Code::MissingStage, "missing-stage", CodeKind::Input},
    {Code::MisspeltPragma, "misspelt-pragma", CodeKind::Lint},
    {Code::NameClash, "name-clash", CodeKind::Input},
    {Code::NanPixel, "nan-pixel", CodeKind::Input},
    {Code::NeedsPreset, "needs-preset", CodeKind::Lint},
    {Code::NoCompiler, "no-compiler", CodeKind::Input},
    {Code::NoPasses, "no-passes", CodeKind::Input},
    {Code::NoRoot, "no-root", CodeKind::Input},
    {Code::NoSuchEntry, "no-such-entry", CodeKind::Input},
    {Code::NotAFile, "not-a-file", CodeKind::Input},
    {Code::NotCached, "not-cached", CodeKind::Notice},
    {Code::NotDrawnYet, "not-drawn-yet", CodeKind::Input},
    {Code::NotInRetroArch, "not-in-retroarch", CodeKind::Lint},
    {Code::NoVersion, "no-version", CodeKind::Input},
    {Code::OutOfMemory, "out-of-memory", CodeKind::System},
    {Code::OutOfRange, "out-of-range", CodeKind::Lint},
    {Code::ParameterConflict, "parameter-conflict", CodeKind::Input},
    {Code::ReferenceCycle, "reference-cycle", CodeKind::Input},
    {Code::SamplerMismatch, "sampler-mismatch", CodeKind::Lint},
    {Code::SkippedLine, "skipped-line", CodeKind::Lint},
    {Code::TargetError, "target-error", CodeKind::Input},
    {Code::TargetNotPacked, "target-not-packed", CodeKind::Input},
    {Code::UnknownParameter, "unknown-parameter", CodeKind::Lint},
    {Code::UnknownSampler, "unknown-sampler", CodeKind::Input},
    {Code::UnknownUniform, "unknown-uniform", CodeKind::Input},
    {Code::UnsetVariable, "unset-variable", CodeKind::Lint},
    {Code::Unsupported, "unsupported", CodeKind::Input},
    {Code::UnusedParameter, "unused-parameter", CodeKind::Lint},
    {Code::UnusedTexture, "unused-texture", CodeKind::Lint},
    {Code::UnwrittenOutput, "unwritten-output", CodeKind::Lint},
    {Code::UnwrittenPosition, "unwritten-position", CodeKind::Lint},
    {Code::UnwrittenVarying, "unwritten-varying", CodeKind::Lint},
    {Code::Usage, "usage", CodeKind::Usage},
    {Code::WindowsOnlyPath, "windows-only-path", CodeKind::Lint},
    {Code::WrongType, "wrong-type", CodeKind::Input},
};
static_assert(std::ranges::is_sorted(kCodes, {}, &CodeInfo::value) &&
              std::size(kCodes) == static_cast<std::size_t>(Code::WrongType) + 1);

constexpr std::string_view name_of(Code code) {
  return kCodes[static_cast<std::size_t>(code)].name;
}

/// Lets `diagnostic.code == Code::Limit` compare the public string with the enumeration.
constexpr bool operator==(std::string_view name, Code code) { return name == name_of(code); }

/// Returns the kind of the code `name`. A host's file callback may give a code of its own, which
/// counts as Input.
constexpr CodeKind kind_of_code(std::string_view name) {
  const auto* row = std::ranges::find(kCodes, name, &CodeInfo::name);
  return row != std::end(kCodes) ? row->kind : CodeKind::Input;
}

}  // namespace halation
