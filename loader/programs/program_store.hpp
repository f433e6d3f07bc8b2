// Finds each program that presets need: in memory, in their pack, in the cache, or by compiling it.
#pragma once

#include "core/os/os.hpp"
#include "loader/programs/compiler.hpp"

namespace halation {

/// Stands for the copy shader where a pass's path is asked for. No file's name can hold its NUL.
inline const std::string kCopyShader("(copy)\0", 7);

class ProgramStore {
 public:
  ProgramStore(ContextState& context, std::vector<AnyTarget> targets,
               const CompileOptions& options);

  /// Starts glslang in the background if this shader is going to need it.
  void expect(const Digest& shader);

  /// Readies all programs of these presets, and runs `side_tasks` beside the compilers. Fails only
  /// if `progress` cancels.
  Result<> build(std::span<const Preset* const> presets,
                 std::vector<std::function<void()>> side_tasks, const Progress& progress);

  /// After `build`, and until the next. Thread-safe.
  ProgramResult find(const Preset& preset, const std::string& shader, AnyTarget target) const;

 private:
  struct Baking {
    BakedValues values;
    Digest digest;
  };

  Digest key_of(const Digest& shader, AnyTarget target, const Digest& baking) const;
  Digest key_of(const Preset& preset, const std::string& shader, AnyTarget target) const;
  const Baking& baking_of(const Preset& preset, const std::string& shader) const;
  bool is_ready(const Digest& key);

  ContextState& context_;
  std::vector<AnyTarget> targets_;
  const CompileOptions& options_;
  Sources copy_shader_;
  Baking no_baking_;
  std::map<const Preset*, Baking> bakings_;
  std::unordered_map<Digest, std::shared_ptr<const StoredProgram>> programs_;
  // By path too, since an error names it.
  std::map<std::pair<Digest, std::string>, Diagnostic> failures_;
  std::unique_ptr<os::Thread> starter_;
};

/// Refuses to bake what is finished already.
Result<> check_bakeable(const Preset& preset, const CompileOptions& options);

/// For each parameter, whether it is a constant in the programs that these options give.
std::vector<bool> baked_parameters(const Preset& preset, const CompileOptions& options);

/// A program from untrusted bytes, of a pack or of the cache.
std::shared_ptr<const StoredProgram> decode_program(std::string_view bytes);

}  // namespace halation
