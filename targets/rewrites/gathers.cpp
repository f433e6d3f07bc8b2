#include <spirv/unified1/GLSL.std.450.h>

#include "targets/rewrites/rewrites.hpp"

namespace halation::rewrites {
namespace {

using namespace spirv;

// A gather's four texels, from the one at the top left.
constexpr std::pair<float, float> kCorners[] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};

void emit_samples(Editor& module, std::vector<Instruction>& code, const Instruction& gather,
                  Id sampler_type) {
  const Id vec2 = module.vector_type(module.float_type(), 2);
  const auto emit = [&](Op op, Id type, std::vector<Operand> operands) {
    return id(module.emit(code, op, type, std::move(operands)));
  };
  const auto pair = [&](float x, float y) {
    return id(module.declare({Op::OpConstantComposite,
                              vec2,
                              0,
                              {id(module.float_constant(x)), id(module.float_constant(y))}}));
  };
  const Id library = module.standard_library();
  const Operand sampler = gather.operands[0];

  const Operand image = emit(Op::OpImage, module.part_type(sampler_type, 0), {sampler});
  const Operand texels = emit(Op::OpImageQuerySizeLod, module.vector_type(module.int_type(), 2),
                              {image, id(module.int_constant(0))});
  const Operand size = emit(Op::OpConvertSToF, vec2, {texels});
  const Operand position = emit(
      Op::OpFSub, vec2, {emit(Op::OpFMul, vec2, {gather.operands[1], size}), pair(0.5F, 0.5F)});
  Operand first = emit(Op::OpExtInst, vec2, {id(library), literal(GLSLstd450Floor), position});
  if (gather.operands.size() > 4)
    first = emit(Op::OpFAdd, vec2, {first, emit(Op::OpConvertSToF, vec2, {gather.operands[4]})});

  Instruction gathered{Op::OpCompositeConstruct, gather.type, gather.result};
  for (const auto& [x, y] : kCorners) {
    const Operand centre =
        emit(Op::OpFDiv, vec2, {emit(Op::OpFAdd, vec2, {first, pair(x + 0.5F, y + 0.5F)}), size});
    const Operand texel =
        emit(Op::OpImageSampleExplicitLod, gather.type,
             {sampler, centre, literal(spv::ImageOperandsMask::Lod), id(module.float_constant(0))});
    gathered.operands.push_back(
        emit(Op::OpCompositeExtract, module.part_type(gather.type, 0),
             {texel, literal(module.constant_value(gather[2]).value_or(0))}));
  }
  code.push_back(std::move(gathered));
}

}  // namespace

void split_gather_offsets(Editor& module) {
  std::vector<Instruction> code;
  for (Instruction& instruction : module.code) {
    if (instruction.op == Op::OpImageGather && instruction.operands.size() > 4 &&
        instruction[3] == word(spv::ImageOperandsMask::ConstOffsets)) {
      std::vector<Operand> operands = instruction.operands;
      operands[3] = literal(spv::ImageOperandsMask::ConstOffset);
      Instruction gathered{Op::OpCompositeConstruct, instruction.type, instruction.result};
      for (const Operand offset : module.global(instruction[4])->operands) {
        operands[4] = offset;
        // The texel at the offset itself comes last.
        const Id texels = module.emit(code, Op::OpImageGather, instruction.type, operands);
        gathered.operands.push_back(
            id(module.emit(code, Op::OpCompositeExtract, module.part_type(instruction.type, 0),
                           {id(texels), literal(3)})));
      }
      instruction = std::move(gathered);
    }
    code.push_back(std::move(instruction));
  }
  module.code = std::move(code);
}

void gathers_to_samples(Editor& module) {
  const std::vector<Id> types = module.result_types();
  std::vector<Instruction> code;
  for (Instruction& instruction : module.code) {
    if (instruction.op == Op::OpImageGather) {
      emit_samples(module, code, instruction, types[instruction[0]]);
    } else {
      code.push_back(std::move(instruction));
    }
  }
  module.code = std::move(code);
}

}  // namespace halation::rewrites
