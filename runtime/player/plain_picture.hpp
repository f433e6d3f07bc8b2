#pragma once

#include "core/tasks/task.hpp"
#include "halation/chain.hpp"

namespace halation::runtime {

/// Finds the code that draws the picture without a preset. That is the copy program, which every
/// compiled preset has too.
class PlainPicture {
 public:
  /// Starts to compile it in the background, if this build can. `targets` are the device's, best
  /// first.
  PlainPicture(const Context& context, std::vector<AnyTarget> targets);

  /// Takes the copy program of a preset, unless it has one.
  void borrow_from(const CompiledPreset<AnyTarget>& compiled);
  /// Returns false if this build has no compiler, and no preset has lent its program yet.
  bool is_available() const;
  /// Returns a preset to run with no active passes. It may wait for the compiler.
  Result<Chain::Compiled> compiled();

 private:
  Chain::Compiled borrowed_;
  Task<Chain::Compiled> compiler_;  // It is empty in a build without the compiler.
};

}  // namespace halation::runtime
