// Helpers that insert new instructions into a module's code.
#pragma once

#include <spirv/unified1/GLSL.std.450.h>

#include <functional>

#include "spirv/editor.hpp"

namespace halation::spirv {

/// Appends instructions, and returns their results as operands for the next.
class Builder {
 public:
  explicit Builder(Editor& edited) : module(edited) {}

  Operand emit(Op op, Id type, std::vector<Operand> operands) {
    return id(
        code.emplace_back(Instruction{op, type, module.new_id(), std::move(operands)}).result);
  }
  /// Calls a function of GLSL's standard library.
  Operand call(GLSLstd450 function, Id type, std::vector<Operand> arguments);
  void store(Operand pointer, Operand value) {
    code.push_back({Op::OpStore, 0, 0, {pointer, value}});
  }
  /// Declares a local variable. This works only within `rewrite`, which puts the declaration at the
  /// top of the function.
  Operand local_variable(Id type);

  Editor& module;
  std::vector<Instruction> code;
  std::vector<Instruction> variables;
};

/// Calls `visit` with each instruction of each function. `visit` may change the instruction, and
/// whatever it builds is inserted before that instruction.
void rewrite(Editor& module, const std::function<void(Instruction&, Builder&)>& visit);

/// Runs `build` once for each `return` of the entry point, and inserts its code there.
void insert_before_returns(Editor& module, const std::function<void(Builder&)>& build);

}  // namespace halation::spirv
