#include "halation/settings.hpp"
#include "spirv/textures.hpp"
#include "targets/rewrites/rewrites.hpp"
#include "targets/rewrites/texture_arguments.hpp"

namespace halation::targets::rewrites {
namespace {

using namespace spirv;
using spv::ImageOperandsMask;

class IntegerFetches {
 public:
  explicit IntegerFetches(Editor& module) : module_(module) {}

  void run(const std::map<std::uint32_t, Wrap>& modes) {
    std::vector<Id> textures;
    for (const auto& [result, global] : module_.globals()) {
      if (global.op == Op::OpVariable && is_integer_texture(global.type))
        textures.push_back(result);
    }
    if (textures.empty()) return;
    types_ = module_.result_types();
    for (const Id texture : textures) {
      const Word slot = module_.decoration(texture, Decoration::Binding).value_or(0);
      const Wrap mode = modes.contains(slot) ? modes.at(slot) : Wrap::ClampToBorder;
      const Id wrap =
          module_.add_global({Op::OpSpecConstant, module_.int_type(), 0, {literal(mode)}});
      module_.decorate(wrap, Decoration::SpecId, kFirstWrapConstant + slot);
      module_.set_name(wrap, "hal_wrap" + std::to_string(slot));
      wraps_[texture] = id(wrap);
    }
    module_.require(spv::Capability::ImageQuery);
    pass_beside_textures(module_, [&](Id type) { return is_integer_texture(type); }, wraps_);
    rewrite(module_, [&](Instruction& each, Builder& builder) {
      if (is_sample(each.op) && wraps_.contains(each[0])) fetch(each, builder);
    });
  }

 private:
  bool is_integer_texture(Id type) const {
    if (!is_texture_pointer(module_, type)) return false;
    const Id image = module_.part_type(module_.pointee(type), 0);
    return module_.declaration(module_.part_type(image, 0)).op == Op::OpTypeInt;
  }

  void fetch(Instruction& sample, Builder& builder) {
    const Id scalar = module_.float_type();
    const Id ivec2 = module_.vector_type(module_.int_type(), 2);
    const Operand level = id(module_.int_constant(0));
    const Operand image =
        builder.emit(Op::OpImage, module_.part_type(types_[sample[0]], 0), {sample.operands[0]});
    const Operand size = builder.emit(
        Op::OpConvertSToF, vec2(), {builder.emit(Op::OpImageQuerySizeLod, ivec2, {image, level})});
    Operand uv = sample.operands[1];
    if (is_projective_sample(sample.op)) {
      const Operand divisor = builder.emit(Op::OpCompositeExtract, scalar, {uv, literal(2)});
      uv =
          builder.emit(Op::OpFDiv, vec2(),
                       {builder.emit(Op::OpVectorShuffle, vec2(), {uv, uv, literal(0), literal(1)}),
                        builder.emit(Op::OpCompositeConstruct, vec2(), {divisor, divisor})});
    }
    Operand centre = builder.emit(
        Op::OpFAdd, vec2(),
        {builder.call(GLSLstd450Floor, vec2(), {builder.emit(Op::OpFMul, vec2(), {uv, size})}),
         both(0.5F)});
    // Of the operands that a preset's shader can give, the offset is the last.
    if (sample.operands.size() > 2 && (sample[2] & (word(ImageOperandsMask::ConstOffset) |
                                                    word(ImageOperandsMask::Offset))) != 0) {
      centre =
          builder.emit(Op::OpFAdd, vec2(),
                       {centre, builder.emit(Op::OpConvertSToF, vec2(), {sample.operands.back()})});
    }
    const Operand texel =
        builder.emit(Op::OpConvertFToS, ivec2,
                     {builder.call(GLSLstd450Floor, vec2(),
                                   {wrapped(builder, centre, size, wraps_[sample[0]])})});
    sample = {Op::OpImageFetch,
              sample.type,
              sample.result,
              {image, texel, literal(ImageOperandsMask::Lod), level}};
  }

  // Applies the wrap mode to `centre`. Clamping to the border needs no code, since Direct3D loads
  // zeros from outside a texture.
  Operand wrapped(Builder& builder, Operand centre, Operand size, Operand wrap) {
    const auto apply = [&](Op op, Operand a, Operand b) {
      return builder.emit(op, vec2(), {a, b});
    };
    const Operand folded =
        apply(Op::OpFSub, apply(Op::OpFMod, centre, apply(Op::OpFAdd, size, size)), size);
    const std::pair<Wrap, Operand> modes[] = {
        {Wrap::ClampToEdge,
         builder.call(GLSLstd450FClamp, vec2(),
                      {centre, both(0.5F), apply(Op::OpFSub, size, both(0.5F))})},
        {Wrap::Repeat, apply(Op::OpFMod, centre, size)},
        {Wrap::MirroredRepeat,
         apply(Op::OpFSub, size, builder.call(GLSLstd450FAbs, vec2(), {folded}))}};
    for (const auto& [mode, position] : modes) {
      const Operand is_chosen =
          builder.emit(Op::OpIEqual, module_.bool_type(),
                       {wrap, id(module_.int_constant(static_cast<int>(mode)))});
      const Operand for_both =
          builder.emit(Op::OpCompositeConstruct, module_.vector_type(module_.bool_type(), 2),
                       {is_chosen, is_chosen});
      centre = builder.emit(Op::OpSelect, vec2(), {for_both, position, centre});
    }
    return centre;
  }

  Id vec2() { return module_.vector_type(module_.float_type(), 2); }
  Operand both(float value) { return id(module_.splat(vec2(), module_.float_constant(value))); }

  Editor& module_;
  std::vector<Id> types_;
  // The wrap mode of each variable, parameter and loaded value that is an integer texture.
  std::map<Id, Operand> wraps_;
};

}  // namespace

void integer_samples_to_fetches(Editor& module, const std::map<std::uint32_t, Wrap>& wraps) {
  IntegerFetches(module).run(wraps);
}

}  // namespace halation::targets::rewrites
