// Compiles one stage of MSL with clang, and loads it. Its bindings come from the code's own
// attributes.
#pragma once

#include <vector>

#include "../library/invocation.hpp"
#include "runtime.hpp"

namespace imitation {

/// A parameter or a member, such as `texture2d<float> Source [[texture(2)]]`.
struct Declaration {
  UInt index() const { return std::stoul(argument); }

  std::string type;
  std::string name;
  std::string attribute;
  std::string argument;
  std::string qualifiers;  ///< Any further attributes, such as `flat`.
};

struct Shader {
  /// Throws std::invalid_argument with the compiler's message.
  static std::shared_ptr<const Shader> compile(const std::string& source, bool is_fast_math);

  std::string name;
  bool is_vertex = false;
  std::vector<Declaration> parameters;
  std::vector<Declaration> inputs;
  std::vector<Declaration> outputs;
  void (*run)(Invocation*) = nullptr;
  const UInt* buffer_sizes = nullptr;  ///< By slot.
};

}  // namespace imitation
