// A GPU runs two by two pixels in step, which gives their derivatives. Here each runs alone, and
// notes its operands for the others. All four run again until no note changes.
#pragma once

#include <unordered_map>

#include "draw.hpp"

namespace imitation {

class Quad final : public Invocation {
 public:
  explicit Quad(const StageBindings& bindings);

  /// Forgets the notes of the last four pixels.
  void begin();
  /// Runs the shader on the inputs, for the pixel at x + 2y.
  void run(const Shader& shader, int lane);
  /// Returns whether a note has changed since the last call.
  bool take_change() { return std::exchange(has_changed_, false); }

  Value look_up(const Lookup& lookup) override;
  Value derivative(const Value& operand, bool is_down, int line) override;

 private:
  struct Note {
    Value operands[4];
    bool is_known[4];
  };

  const StageBindings& bindings_;
  const void* addresses_[kBufferSlots]{};
  std::unordered_map<std::uint64_t, Note> notes_;  // A key is a line, and a count of visits to it.
  std::unordered_map<int, std::uint32_t> visits_;
  int lane_ = 0;
  bool has_changed_ = false;
};

}  // namespace imitation
