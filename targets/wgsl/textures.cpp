#include "spirv/textures.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "targets/wgsl/expressions.hpp"

namespace halation::targets::wgsl {
namespace {

using spv::ImageOperandsMask;

// Outside a texture, WGSL may load any texel, and the other APIs load zero.
constexpr const char* kFetch = R"((image: texture_2d<$T>, place: vec2i, level: i32) -> vec4<$T> {
  let is_inside = all(vec2u(place) < textureDimensions(image, level));
  return select(vec4<$T>(), textureLoad(image, place, level), is_inside);
})";

struct ImageOperands {
  ImageOperands(const Instruction& instruction, std::size_t at) {
    if (instruction.operands.size() <= at) return;
    Word mask = instruction[at++];
    const auto take = [&](ImageOperandsMask flag) {
      const bool has_flag = (mask & word(flag)) != 0;
      mask &= ~word(flag);
      return has_flag ? instruction[at++] : 0;
    };
    bias = take(ImageOperandsMask::Bias);
    level = take(ImageOperandsMask::Lod);
    across = take(ImageOperandsMask::Grad);
    if (across != 0) down = instruction[at++];
    offset = take(ImageOperandsMask::ConstOffset);
    offset += take(ImageOperandsMask::Offset);
    if (mask != 0) throw Inexpressible("one of a sample's operands");
  }

  Id bias = 0;
  Id level = 0;
  Id across = 0;
  Id down = 0;
  Id offset = 0;
};

std::string fetch(const Instruction& instruction, Symbols& symbols, Values& values) {
  const ImageOperands operands(instruction, 2);
  const Expression place = values.value(instruction[1]);
  const std::string moved =
      operands.offset == 0 ? place.text
                           : at_run_time(place, symbols.types[instruction[1]], symbols).enclosed() +
                                 " + " + values.value(operands.offset).enclosed();
  return fmt::format("{}({}, {}, {})",
                     symbols.helper("fetch", symbols.scalar_of(instruction.type), kFetch),
                     values.value(instruction[0]).text, moved,
                     operands.level != 0 ? values.value(operands.level).text : "0i");
}

std::string sample(const Instruction& instruction, Symbols& symbols, Values& values) {
  const bool is_gather = instruction.op == Op::OpImageGather;
  ImageOperands operands(instruction, is_gather ? 3 : 2);
  const std::string texture = values.value(instruction[0]).text;
  Expression place;
  if (is_projective_sample(instruction.op)) {
    const std::string whole =
        at_run_time(values.named(instruction[1]), symbols.types[instruction[1]], symbols).text;
    place = {whole + ".xy / " + whole + ".z", true};
  } else {
    place = values.value(instruction[1]);
    if (symbols.module.width_of(symbols.types[instruction[1]]) > 2)
      place = {place.enclosed() + ".xy"};
  }
  // WGSL takes only small constant offsets, and GLSL takes others for a gather.
  const std::vector<double> steps = symbols.numbers(operands.offset);
  if (operands.offset != 0 &&
      (steps.empty() || std::ranges::min(steps) < -8 || std::ranges::max(steps) > 7)) {
    place = {fmt::format("{} + vec2f({}) / vec2f(textureDimensions({}))", place.enclosed(),
                         values.value(operands.offset).text, texture)};
    operands.offset = 0;
  }

  std::string arguments =
      is_gather ? std::to_string(symbols.module.constant_value(instruction[2]).value_or(0)) : "";
  for (const std::string& each : {texture, sampler_of(texture), place.text})
    append_item(arguments, each);
  for (const Id each :
       {operands.bias, operands.level, operands.across, operands.down, operands.offset}) {
    if (each != 0) append_item(arguments, values.value(each).text);
  }
  const char* const kind = is_gather              ? "Gather"
                           : operands.bias != 0   ? "SampleBias"
                           : operands.level != 0  ? "SampleLevel"
                           : operands.across != 0 ? "SampleGrad"
                                                  : "Sample";
  return fmt::format("texture{}({})", kind, arguments);
}

}  // namespace

std::optional<std::string> texture_call(const Instruction& instruction, Symbols& symbols,
                                        Values& values) {
  const auto operand = [&](std::size_t index) { return values.value(instruction[index]).text; };
  if (is_sample(instruction.op) || instruction.op == Op::OpImageGather)
    return sample(instruction, symbols, values);
  if (instruction.op == Op::OpImageFetch) return fetch(instruction, symbols, values);
  if (instruction.op == Op::OpImageQueryLevels)
    return symbols.type(instruction.type) + "(textureNumLevels(" + operand(0) + "))";
  if (instruction.op != Op::OpImageQuerySizeLod) return std::nullopt;
  return fmt::format("{}(textureDimensions({}, {}))", symbols.type(instruction.type), operand(0),
                     operand(1));
}

}  // namespace halation::targets::wgsl
