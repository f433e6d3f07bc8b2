// A sampler that clamps to the edge gives the edge's colour outside the texture. The border is
// transparent black, so the right result is that colour times the share of the filter's footprint
// that is inside the texture. Between two levels the shares are blended, which is close to blending
// the faded samples.
#include <algorithm>
#include <bit>
#include <tuple>

#include "spirv/textures.hpp"
#include "targets/rewrites/rewrites.hpp"
#include "targets/rewrites/texture_arguments.hpp"

namespace halation::targets::rewrites {
namespace {

using namespace spirv;
using spv::ImageOperandsMask;
using Levels = SamplerState::Levels;

// Adds float and vector arithmetic to a Builder.
class VectorMath {
 public:
  explicit VectorMath(Builder& builder) : builder_(builder), module_(builder.module) {}

  Id floats(Word width) { return module_.vector_type(module_.float_type(), width); }
  Id integers(Word width) { return module_.vector_type(module_.int_type(), width); }
  Id bools(Word width) { return module_.vector_type(module_.bool_type(), width); }
  Operand constant(Word width, float value) {
    return id(module_.splat(floats(width), module_.float_constant(value)));
  }

  Operand apply(Op op, Word width, std::vector<Operand> operands) {
    return builder_.emit(op, floats(width), std::move(operands));
  }
  Operand call(GLSLstd450 function, Word width, std::vector<Operand> arguments) {
    return builder_.call(function, floats(width), std::move(arguments));
  }
  Operand component(Operand vector, Word index) {
    return apply(Op::OpCompositeExtract, 1, {vector, literal(index)});
  }
  // The indices count through the components of `first`, and then those of `second`.
  Operand shuffle(Id type, Operand first, Operand second, std::initializer_list<Word> indices) {
    std::vector<Operand> operands{first, second};
    for (const Word index : indices) operands.push_back(literal(index));
    return builder_.emit(Op::OpVectorShuffle, type, std::move(operands));
  }
  // Chooses between two colours by one bool.
  Operand choose(Id type, Operand condition, Operand if_true, Operand if_false) {
    const Operand conditions =
        builder_.emit(Op::OpCompositeConstruct, bools(4), std::vector(4, condition));
    return builder_.emit(Op::OpSelect, type, {conditions, if_true, if_false});
  }

 private:
  Builder& builder_;
  Editor& module_;
};

// Says which function a read needs. A gather ignores the filter and the levels.
struct FadeKind {
  Id color_type = 0;
  bool is_gather = false;
  SamplerState sampler;

  auto operator<=>(const FadeKind&) const = default;
};

// Writes the function `color fade(color, ivec2 texels, vec2 uv, vec2 offset)`. If the texture has
// mipmaps, a last parameter takes the level of detail.
class FadeFunction {
 public:
  FadeFunction(Builder& builder, const FadeKind& kind)
      : builder_(builder), module_(builder.module), math_(builder), kind_(kind) {}

  Operand write() {
    const bool has_levels = kind_.sampler.levels != Levels::One;
    Instruction signature{Op::OpTypeFunction};
    for (const Id type :
         {kind_.color_type, kind_.color_type, math_.integers(2), math_.floats(2), math_.floats(2)})
      signature.operands.push_back(id(type));
    if (has_levels) signature.operands.push_back(id(math_.floats(1)));
    const Operand function = builder_.emit(Op::OpFunction, kind_.color_type,
                                           {literal(0), id(module_.declare(signature))});
    std::vector<Operand> parameters;
    for (const Operand type : std::span(signature.operands).subspan(1))
      parameters.push_back(builder_.emit(Op::OpFunctionParameter, type.value, {}));
    std::tie(color_, texels_, uv_, offset_) =
        std::tie(parameters[0], parameters[1], parameters[2], parameters[3]);
    builder_.emit(Op::OpLabel, 0, {});
    const Operand faded = kind_.is_gather ? mask_texels()
                          : has_levels    ? fade(share_of_levels(parameters[4]))
                                          : fade(share_of_level(texels_));
    builder_.code.push_back({Op::OpReturnValue, 0, 0, {faded}});
    builder_.code.push_back({Op::OpFunctionEnd});
    return function;
  }

 private:
  Operand position_in(Operand size) {
    return math_.apply(Op::OpFAdd, 2, {math_.apply(Op::OpFMul, 2, {uv_, size}), offset_});
  }

  // Returns for each axis 1 if the position is in the texture, and 0 if not.
  Operand is_inside(Operand position, Operand size) {
    const Operand is_past_start = math_.call(GLSLstd450Step, 2, {math_.constant(2, 0), position});
    return math_.apply(Op::OpFSub, 2,
                       {is_past_start, math_.call(GLSLstd450Step, 2, {size, position})});
  }

  // Returns for each axis how much of a texel around the position is in the texture.
  Operand overlap(Operand position, Operand size) {
    const Operand to_edge =
        math_.call(GLSLstd450FMin, 2, {position, math_.apply(Op::OpFSub, 2, {size, position})});
    return math_.call(GLSLstd450FClamp, 2,
                      {math_.apply(Op::OpFAdd, 2, {to_edge, math_.constant(2, 0.5F)}),
                       math_.constant(2, 0), math_.constant(2, 1)});
  }

  Operand share_of_level(Operand texels) {
    const Operand size = math_.apply(Op::OpConvertSToF, 2, {texels});
    const Operand position = position_in(size);
    const Operand shares =
        kind_.sampler.is_linear ? overlap(position, size) : is_inside(position, size);
    return math_.apply(Op::OpFMul, 1, {math_.component(shares, 0), math_.component(shares, 1)});
  }

  Operand texels_of(Operand level) {
    const Id type = math_.integers(2);
    const Operand shift = builder_.emit(Op::OpConvertFToS, type,
                                        {math_.apply(Op::OpCompositeConstruct, 2, {level, level})});
    return builder_.call(GLSLstd450SMax, type,
                         {builder_.emit(Op::OpShiftRightArithmetic, type, {texels_, shift}),
                          id(module_.splat(type, module_.int_constant(1)))});
  }

  // Every level past the last one is a single texel too, so any bound that keeps the shift defined
  // will do.
  Operand share_of_levels(Operand wanted_lod) {
    constexpr float kHighestLevel = 16;
    const Operand lod = math_.call(
        GLSLstd450FClamp, 1, {wanted_lod, math_.constant(1, 0), math_.constant(1, kHighestLevel)});
    if (kind_.sampler.levels == Levels::Nearest) {
      const Operand lowered = math_.apply(Op::OpFSub, 1, {lod, math_.constant(1, 0.5F)});
      return share_of_level(texels_of(math_.call(GLSLstd450Ceil, 1, {lowered})));
    }
    const Operand next = math_.apply(Op::OpFAdd, 1, {lod, math_.constant(1, 1)});
    return math_.call(GLSLstd450FMix, 1,
                      {share_of_level(texels_of(lod)), share_of_level(texels_of(next)),
                       math_.call(GLSLstd450Fract, 1, {lod})});
  }

  Operand fade(Operand share) {
    const Id type = kind_.color_type;
    const Operand scaled = type == math_.floats(4)
                               ? builder_.emit(Op::OpVectorTimesScalar, type, {color_, share})
                               : color_;
    // An infinite texel times 0 would not be 0.
    const Operand is_visible =
        builder_.emit(Op::OpFOrdGreaterThan, math_.bools(1), {share, math_.constant(1, 0)});
    const Operand faded = math_.choose(type, is_visible, scaled, id(module_.null_constant(type)));
    return kind_.sampler.has_alpha ? faded : math_.shuffle(type, faded, color_, {0, 1, 2, 7});
  }

  // A gather returns the texels at (0, 1), (1, 1), (1, 0) and (0, 0) from its first one.
  Operand mask_texels() {
    const Operand size = math_.apply(Op::OpConvertSToF, 2, {texels_});
    const Operand position = position_in(size);
    const Operand half = math_.constant(2, 0.5F);
    const Operand low = is_inside(math_.apply(Op::OpFSub, 2, {position, half}), size);
    const Operand high = is_inside(math_.apply(Op::OpFAdd, 2, {position, half}), size);
    const Operand shares = math_.apply(Op::OpFMul, 4,
                                       {math_.shuffle(math_.floats(4), low, high, {0, 2, 2, 0}),
                                        math_.shuffle(math_.floats(4), low, high, {3, 3, 1, 1})});
    const Operand are_visible =
        builder_.emit(Op::OpFOrdGreaterThan, math_.bools(4), {shares, math_.constant(4, 0)});
    return builder_.emit(Op::OpSelect, kind_.color_type,
                         {are_visible, color_, id(module_.null_constant(kind_.color_type))});
  }

  Builder& builder_;
  Editor& module_;
  VectorMath math_;
  FadeKind kind_;
  Operand color_;
  Operand texels_;
  Operand uv_;
  Operand offset_;
};

// Returns the first operand of one kind among the optional operands of a sample or a gather.
const Operand* image_operand(const Instruction& read, ImageOperandsMask kind) {
  const std::size_t mask_at = read.op == Op::OpImageGather ? 3 : 2;
  const Word mask = read.operands.size() > mask_at ? read[mask_at] : 0;
  if ((mask & word(kind)) == 0) return nullptr;
  // The operands come in the order of their bits. Only the gradients are two.
  const Word earlier = mask & (word(kind) - 1);
  const int skipped =
      std::popcount(earlier) + std::popcount(earlier & word(ImageOperandsMask::Grad));
  return &read.operands.at(mask_at + 1 + static_cast<std::size_t>(skipped));
}

class BorderEmulator {
 public:
  BorderEmulator(Editor& module, const Borders& borders)
      : module_(module),
        borders_(borders),
        slots_(trace_textures(module)),
        types_(module.result_types()),
        functions_(module) {}

  void run() {
    if (std::ranges::any_of(module_.code, [&](const auto& each) { return is_mixed(each); }))
      pass_slots_beside_textures();
    rewrite(module_, [&](Instruction& each, Builder& builder) {
      if (const Fades fades = fades_of(each); !fades.empty()) apply(fades, each, builder);
    });
    module_.code.insert(module_.code.end(), functions_.code.begin(), functions_.code.end());
  }

 private:
  // Each kind of fade has the textures that need it.
  using Fades = std::map<FadeKind, Slots>;

  Fades fades_of(const Instruction& read) const {
    constexpr Word kAlpha = 3;
    const bool is_gather = read.op == Op::OpImageGather;
    if (!is_gather && !is_sample(read.op)) return {};
    Fades fades;
    for (const auto& [slot, sampler] : borders_) {
      const Slots bit = slots_[read[0]] & Slots{1} << slot;
      const bool is_opaque =
          is_gather && !sampler.has_alpha && module_.constant_value(read[2]) == kAlpha;
      if (bit != 0 && !is_opaque)
        fades[{read.type, is_gather, is_gather ? SamplerState{} : sampler}] |= bit;
    }
    return fades;
  }

  // Returns whether the right fade depends on which texture a function was given.
  bool is_mixed(const Instruction& read) const {
    const Fades fades = fades_of(read);
    return !fades.empty() && fades.begin()->second != slots_[read[0]];
  }

  // Drivers inline every call, which turns these arguments into constants again.
  void pass_slots_beside_textures() {
    std::vector<Id> textures;
    for (const auto& [result, global] : module_.globals()) {
      if (global.op == Op::OpVariable && slots_[result] != 0) textures.push_back(result);
    }
    for (const Id texture : textures) actual_slots_[texture] = mask_constant(slots_[texture]);
    pass_beside_textures(
        module_, [&](Id type) { return is_texture_pointer(module_, type); }, actual_slots_);
  }

  Operand mask_constant(Slots slots) {
    return id(module_.scalar_constant(module_.int_type(), slots));
  }

  void apply(const Fades& fades, Instruction& read, Builder& builder) {
    VectorMath math(builder);
    const Operand color = builder.emit(read.op, read.type, read.operands);
    const Operand texels = size_of(read, builder);
    const Operand uv = coordinate_of(read, math);
    const Operand offset = offset_of(read, math);
    Operand result = color;
    for (const auto& [kind, slots] : fades) {
      std::vector<Operand> call{function_for(kind), color, texels, uv, offset};
      if (kind.sampler.levels != Levels::One) call.push_back(lod_of(read, texels, uv, math));
      const Operand faded = builder.emit(Op::OpFunctionCall, read.type, std::move(call));
      result = slots == slots_[read[0]]
                   ? faded
                   : math.choose(read.type, is_among(read[0], slots, builder), faded, result);
    }
    read = {Op::OpCopyObject, read.type, read.result, {result}};
  }

  Operand function_for(const FadeKind& kind) {
    const auto [entry, is_new] = function_ids_.try_emplace(kind);
    if (is_new) {
      entry->second = FadeFunction(functions_, kind).write();
      module_.set_name(entry->second.value, "hal_border" + std::to_string(function_ids_.size()));
    }
    return entry->second;
  }

  Operand is_among(Id texture, Slots slots, Builder& builder) {
    const Operand common = builder.emit(Op::OpBitwiseAnd, module_.int_type(),
                                        {actual_slots_.at(texture), mask_constant(slots)});
    return builder.emit(Op::OpINotEqual, module_.bool_type(), {common, mask_constant(0)});
  }

  Operand size_of(const Instruction& read, Builder& builder) {
    module_.require(spv::Capability::ImageQuery);
    const Operand image =
        builder.emit(Op::OpImage, module_.part_type(types_[read[0]], 0), {read.operands[0]});
    return builder.emit(Op::OpImageQuerySizeLod, module_.vector_type(module_.int_type(), 2),
                        {image, id(module_.int_constant(0))});
  }

  static Operand coordinate_of(const Instruction& read, VectorMath& math) {
    const Operand point = read.operands.at(1);
    if (!is_projective_sample(read.op)) return point;
    return math.apply(Op::OpFDiv, 2,
                      {math.shuffle(math.floats(2), point, point, {0, 1}),
                       math.shuffle(math.floats(2), point, point, {2, 2})});
  }

  static Operand offset_of(const Instruction& read, VectorMath& math) {
    for (const auto kind : {ImageOperandsMask::ConstOffset, ImageOperandsMask::Offset}) {
      if (const Operand* offset = image_operand(read, kind))
        return math.apply(Op::OpConvertSToF, 2, {*offset});
    }
    return math.constant(2, 0);
  }

  // This is the formula of the OpenGL and Vulkan specifications, without anisotropy.
  static Operand lod_of(const Instruction& read, Operand texels, Operand uv, VectorMath& math) {
    if (const Operand* lod = image_operand(read, ImageOperandsMask::Lod)) return *lod;
    const Operand* gradients = image_operand(read, ImageOperandsMask::Grad);
    const Operand size = math.apply(Op::OpConvertSToF, 2, {texels});
    const auto stride = [&](Op derivative, std::size_t axis) {
      const Operand step = gradients != nullptr ? gradients[axis] : math.apply(derivative, 2, {uv});
      return math.call(GLSLstd450Length, 1, {math.apply(Op::OpFMul, 2, {step, size})});
    };
    const Operand longest =
        math.call(GLSLstd450FMax, 1, {stride(Op::OpDPdx, 0), stride(Op::OpDPdy, 1)});
    const Operand lod = math.call(
        GLSLstd450Log2, 1, {math.call(GLSLstd450FMax, 1, {longest, math.constant(1, 1e-9F)})});
    const Operand* bias = image_operand(read, ImageOperandsMask::Bias);
    return bias != nullptr ? math.apply(Op::OpFAdd, 1, {lod, *bias}) : lod;
  }

  Editor& module_;
  const Borders& borders_;
  std::vector<Slots> slots_;
  std::vector<Id> types_;
  std::map<Id, Operand> actual_slots_;  // Each texture value has the bit of its slot at run time.
  std::map<FadeKind, Operand> function_ids_;
  Builder functions_;
};

}  // namespace

void emulate_borders(Editor& module, const Borders& borders) {
  if (borders.empty()) return;
  split_gather_offsets(module);
  BorderEmulator(module, borders).run();
}

}  // namespace halation::targets::rewrites
