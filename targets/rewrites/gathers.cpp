#include "spirv/textures.hpp"
#include "targets/rewrites/rewrites.hpp"

namespace halation::targets::rewrites {
namespace {

using namespace spirv;

// The offsets of a gather's four texels from the top left one, in the order of its result.
constexpr std::pair<float, float> kCorners[] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};

// Returns the instruction that takes the place of `gather`.
Instruction by_samples(Builder& builder, const Instruction& gather, Id sampler_type) {
  Editor& module = builder.module;
  const Id vec2 = module.vector_type(module.float_type(), 2);
  const auto pair = [&](float x, float y) {
    return id(module.declare({Op::OpConstantComposite,
                              vec2,
                              0,
                              {id(module.float_constant(x)), id(module.float_constant(y))}}));
  };
  const Operand sampler = gather.operands[0];

  module.require(spv::Capability::ImageQuery);
  const Operand image = builder.emit(Op::OpImage, module.part_type(sampler_type, 0), {sampler});
  const Operand texels =
      builder.emit(Op::OpImageQuerySizeLod, module.vector_type(module.int_type(), 2),
                   {image, id(module.int_constant(0))});
  const Operand size = builder.emit(Op::OpConvertSToF, vec2, {texels});
  const Operand position =
      builder.emit(Op::OpFSub, vec2,
                   {builder.emit(Op::OpFMul, vec2, {gather.operands[1], size}), pair(0.5F, 0.5F)});
  Operand first = builder.call(GLSLstd450Floor, vec2, {position});
  if (gather.operands.size() > 4)
    first = builder.emit(Op::OpFAdd, vec2,
                         {first, builder.emit(Op::OpConvertSToF, vec2, {gather.operands[4]})});

  Instruction gathered{Op::OpCompositeConstruct, gather.type, gather.result};
  for (const auto& [x, y] : kCorners) {
    const Operand centre =
        builder.emit(Op::OpFDiv, vec2,
                     {builder.emit(Op::OpFAdd, vec2, {first, pair(x + 0.5F, y + 0.5F)}), size});
    const Operand texel = builder.emit(
        Op::OpImageSampleExplicitLod, gather.type,
        {sampler, centre, literal(spv::ImageOperandsMask::Lod), id(module.float_constant(0))});
    gathered.operands.push_back(
        builder.emit(Op::OpCompositeExtract, module.part_type(gather.type, 0),
                     {texel, literal(module.constant_value(gather[2]).value_or(0))}));
  }
  return gathered;
}

}  // namespace

void split_gather_offsets(Editor& module) {
  rewrite(module, [&](Instruction& gather, Builder& builder) {
    if (gather.op != Op::OpImageGather || gather.operands.size() <= 4 ||
        gather[3] != word(spv::ImageOperandsMask::ConstOffsets))
      return;
    std::vector<Operand> operands = gather.operands;
    operands[3] = literal(spv::ImageOperandsMask::ConstOffset);
    Instruction gathered{Op::OpCompositeConstruct, gather.type, gather.result};
    for (const Operand offset : module.declaration(gather[4]).operands) {
      operands[4] = offset;
      // The texel at the offset itself comes last.
      const Operand texels = builder.emit(Op::OpImageGather, gather.type, operands);
      gathered.operands.push_back(builder.emit(
          Op::OpCompositeExtract, module.part_type(gather.type, 0), {texels, literal(3)}));
    }
    gather = std::move(gathered);
  });
}

void gathers_to_samples(Editor& module, bool integers_only) {
  const std::vector<Id> types = module.result_types();
  rewrite(module, [&](Instruction& gather, Builder& builder) {
    if (gather.op != Op::OpImageGather ||
        (integers_only && module.part_type(gather.type, 0) == module.float_type()))
      return;
    gather = by_samples(builder, gather, types[gather[0]]);
  });
}

}  // namespace halation::targets::rewrites
