// What a compiled shader and the imitation of Metal pass to each other.
#pragma once

namespace imitation {

inline constexpr int kBufferSlots = 31;
inline constexpr int kTextureSlots = 128;
inline constexpr int kSamplerSlots = 16;
inline constexpr int kMostMembers = 64;

/// Four components of 32 bits.
union Value {
  float floats[4];
  unsigned words[4];
};

struct Lookup {
  enum Kind { Biased, AtLevel, Gradient, Gather, Read, Size, Lod };

  Kind kind;
  int texture;
  int sampler;
  int line;  ///< Neighbouring pixels find each other's operands by this.
  float place[2];
  int offset[2];
  float level;  ///< Or the bias, or the component to gather.
  float across[2];
  float down[2];
};

/// One run of a vertex or fragment function.
class Invocation {
 public:
  virtual Value look_up(const Lookup& lookup) = 0;
  /// Returns how `operand` changes to the next pixel, across or down.
  virtual Value derivative(const Value& operand, bool is_down, int line) = 0;

  const void* const* buffers = nullptr;
  Value inputs[kMostMembers]{};   ///< In the order of the stage's struct.
  Value outputs[kMostMembers]{};  ///< Likewise.
  Value position{};
  unsigned vertex_id = 0;
  bool front_facing = false;
  bool is_discarded = false;

 protected:
  ~Invocation() = default;
};

}  // namespace imitation
