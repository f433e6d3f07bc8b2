#pragma once

#include "halation/context.hpp"

namespace halation::cli {

/// Says whether passes of two presets have the same code. Sources are compared as text. A pack has
/// none, so with a pack both sides are compiled for a target that it holds.
class CodeComparison {
 public:
  /// Both presets must outlive this.
  CodeComparison(const Context& context, const Preset& first, const Preset& second);

  /// Takes a pass of the first preset and one of the second. Returns nothing if that is unknown.
  std::optional<bool> is_same(std::size_t first_pass, std::size_t second_pass) const;
  /// Returns why the code cannot be compared, or an empty string if it can.
  const std::string& obstacle() const { return obstacle_; }

 private:
  using Passes = std::vector<CompiledPass<AnyTarget>>;

  Result<> compile_both(const Context& context, AnyTarget target);

  const Preset& first_;
  const Preset& second_;
  Passes first_passes_;
  Passes second_passes_;
  std::string obstacle_;
};

}  // namespace halation::cli
