#pragma once

#include <optional>

#include "resources.hpp"
#include "shader.hpp"

namespace imitation {

struct Pipeline : Body {
  struct Attribute {
    UInt buffer;
    UInt offset;
    UInt stride;
    UInt floats;
  };
  struct Varying {
    UInt output;  ///< Counts the vertex function's outputs.
    bool is_flat;
    bool has_perspective;
  };

  std::shared_ptr<const Shader> vertex;
  std::shared_ptr<const Shader> fragment;
  std::vector<Attribute> attributes;  ///< One for each input of the vertex function.
  std::vector<Varying> varyings;      ///< One for each input of the fragment function.
  UInt position = 0;                  ///< Counts the vertex function's outputs.
  std::optional<UInt> color;          ///< Counts the fragment function's outputs.
  UInt format = 0;
  UInt write_mask = 0;
};

}  // namespace imitation
