#include "targets/features.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <set>

#include "core/text.hpp"

namespace halation::targets {
namespace {

using namespace spirv;

// An opcode, type, decoration or the like whose presence shows that a module uses a feature.
struct FeatureUse {
  enum class Kind { Opcode, LibraryCall, Float, Int, BuiltIn, Decoration, ExecutionMode };

  Kind kind;
  Word value;

  auto operator<=>(const FeatureUse&) const = default;
};

FeatureUse opcode(Op op) { return {FeatureUse::Kind::Opcode, word(op)}; }
FeatureUse call(GLSLstd450 function) { return {FeatureUse::Kind::LibraryCall, word(function)}; }
FeatureUse built_in(spv::BuiltIn variable) { return {FeatureUse::Kind::BuiltIn, word(variable)}; }

// The lowest version of each language that has a feature.
struct Versions {
  int glsl;
  int es;
  int hlsl;
  int msl;
  int wgsl;
};

constexpr int kAlways = 0;
constexpr int kNever = 1000;

struct Feature {
  const char* name;
  Versions versions;
  std::vector<FeatureUse> uses;
  // The identifiers to search for, to give the error a source line. Each may be followed by
  // dimensions.
  std::vector<std::string_view> words;
};

std::vector<Feature> list_features() {
  using enum spv::BuiltIn;
  return {
      {"textureQueryLod",
       {400, kNever, 41, 22, kNever},
       {opcode(Op::OpImageQueryLod)},
       {"textureQueryLod"}},
      {"textureQueryLevels",
       {430, kNever, kAlways, kAlways, kAlways},
       {opcode(Op::OpImageQueryLevels)},
       {"textureQueryLevels"}},
      {"double precision",
       {400, kNever, 50, kNever, kNever},
       {{FeatureUse::Kind::Float, 64}},
       {"double", "dvec", "dmat"}},
      {"64-bit integers",
       {400, kNever, 60, 22, kNever},
       {{FeatureUse::Kind::Int, 64}},
       {"int64_t", "uint64_t", "i64vec", "u64vec"}},
      {"16-bit integers",
       {400, kNever, kAlways, kAlways, kNever},
       {{FeatureUse::Kind::Int, 16}},
       {"int16_t", "uint16_t", "i16vec", "u16vec"}},
      {"8-bit integers",
       {400, kNever, kNever, kAlways, kNever},
       {{FeatureUse::Kind::Int, 8}},
       {"int8_t", "uint8_t", "i8vec", "u8vec"}},
      {"16-bit floats",
       {kNever, kNever, kAlways, kAlways, kNever},
       {{FeatureUse::Kind::Float, 16}},
       {"float16_t", "f16vec", "f16mat"}},
      {"a fine derivative",
       {450, kNever, 50, kAlways, kAlways},
       {opcode(Op::OpDPdxFine), opcode(Op::OpDPdyFine), opcode(Op::OpFwidthFine)},
       {"dFdxFine", "dFdyFine", "fwidthFine"}},
      {"a coarse derivative",
       {450, kNever, 50, kAlways, kAlways},
       {opcode(Op::OpDPdxCoarse), opcode(Op::OpDPdyCoarse), opcode(Op::OpFwidthCoarse)},
       {"dFdxCoarse", "dFdyCoarse", "fwidthCoarse"}},
      {"a bitfield function",
       {400, 310, kAlways, kAlways, kAlways},
       {opcode(Op::OpBitFieldInsert), opcode(Op::OpBitFieldSExtract),
        opcode(Op::OpBitFieldUExtract), opcode(Op::OpBitReverse)},
       {"bitfieldInsert", "bitfieldExtract", "bitfieldReverse"}},
      {"bitCount", {400, 310, kAlways, kAlways, kAlways}, {opcode(Op::OpBitCount)}, {"bitCount"}},
      {"findLSB", {400, 310, kAlways, kAlways, kAlways}, {call(GLSLstd450FindILsb)}, {"findLSB"}},
      {"findMSB",
       {400, 310, kAlways, kAlways, kAlways},
       {call(GLSLstd450FindSMsb), call(GLSLstd450FindUMsb)},
       {"findMSB"}},
      {"frexp",
       {400, 310, kAlways, kAlways, kAlways},
       {call(GLSLstd450Frexp), call(GLSLstd450FrexpStruct)},
       {"frexp"}},
      {"ldexp", {400, 310, kAlways, kAlways, kAlways}, {call(GLSLstd450Ldexp)}, {"ldexp"}},
      {"uaddCarry", {400, 310, kNever, kAlways, kNever}, {opcode(Op::OpIAddCarry)}, {"uaddCarry"}},
      {"usubBorrow",
       {400, 310, kNever, kAlways, kNever},
       {opcode(Op::OpISubBorrow)},
       {"usubBorrow"}},
      {"extended multiplication",
       {400, 310, kNever, kAlways, kNever},
       {opcode(Op::OpUMulExtended), opcode(Op::OpSMulExtended)},
       {"umulExtended", "imulExtended"}},
      {"interpolateAt",
       {400, 320, 50, 23, kNever},
       {call(GLSLstd450InterpolateAtCentroid), call(GLSLstd450InterpolateAtSample),
        call(GLSLstd450InterpolateAtOffset)},
       {"interpolateAtCentroid", "interpolateAtSample", "interpolateAtOffset"}},
      {"per-sample interpolation",
       {400, 320, kAlways, kAlways, kAlways},
       {{FeatureUse::Kind::Decoration, word(Decoration::Sample)}},
       {"sample"}},
      {"per-sample shading",
       {400, 320, 41, kAlways, kNever},
       {built_in(SampleId), built_in(SamplePosition), built_in(SampleMask)},
       {"gl_SampleID", "gl_SamplePosition", "gl_SampleMask", "gl_SampleMaskIn"}},
      {"gl_ClipDistance",
       {150, kNever, kAlways, kAlways, kNever},
       {built_in(ClipDistance)},
       {"gl_ClipDistance"}},
      {"gl_CullDistance",
       {450, kNever, kAlways, kNever, kNever},
       {built_in(CullDistance)},
       {"gl_CullDistance"}},
      {"gl_PrimitiveID",
       {150, 320, kAlways, 22, kNever},
       {built_in(PrimitiveId)},
       {"gl_PrimitiveID"}},
      {"gl_Layer", {430, 320, kAlways, 20, kNever}, {built_in(Layer)}, {"gl_Layer"}},
      {"gl_ViewportIndex",
       {430, kNever, kAlways, 20, kNever},
       {built_in(ViewportIndex)},
       {"gl_ViewportIndex"}},
      {"gl_HelperInvocation",
       {450, 310, 66, 23, kNever},
       {built_in(HelperInvocation), opcode(Op::OpIsHelperInvocationEXT)},
       {"gl_HelperInvocation", "helperInvocationEXT"}},
      {"early_fragment_tests",
       {420, 310, kAlways, kAlways, kAlways},
       {{FeatureUse::Kind::ExecutionMode, word(spv::ExecutionMode::EarlyFragmentTests)}},
       {"early_fragment_tests"}},
  };
}

bool lacks(AnyTarget target, Versions versions) {
  switch (target.language) {
    case Language::Glsl: return target.version < versions.glsl;
    case Language::GlslEs: return target.version < versions.es;
    case Language::Dxbc:
    case Language::Dxil:
    case Language::Hlsl: return target.version < versions.hlsl;
    case Language::Msl: return target.version < versions.msl;
    case Language::Wgsl: return target.version < versions.wgsl;
    case Language::Spirv: break;
  }
  return false;
}

void add_decorations(const Editor& module, Id id, std::set<FeatureUse>& uses) {
  const auto notes = module.notes.find(id);
  if (notes == module.notes.end()) return;
  for (const Instruction& note : notes->second) {
    if (const auto operands = note.decoration(Decoration::BuiltIn))
      uses.insert({FeatureUse::Kind::BuiltIn, operands->front().value});
    if (note.decoration(Decoration::Sample))
      uses.insert({FeatureUse::Kind::Decoration, word(Decoration::Sample)});
  }
}

// Declarations count only if the code reaches them, since the others are never written out.
std::set<FeatureUse> find_marks(const Editor& module) {
  std::set<FeatureUse> uses;
  std::vector<bool> is_reached(module.bound());
  std::vector<Id> unvisited;
  const auto reach = [&](Id id) {
    if (!is_reached[id]) unvisited.push_back(id);
    is_reached[id] = true;
  };
  const Id library = module.standard_library();
  const auto visit = [&](const Instruction& each) {
    uses.insert(opcode(each.op));
    if (each.op == Op::OpExtInst && each[0] == library)
      uses.insert({FeatureUse::Kind::LibraryCall, each[1]});
    if (each.op == Op::OpTypeFloat) uses.insert({FeatureUse::Kind::Float, each[0]});
    if (each.op == Op::OpTypeInt) uses.insert({FeatureUse::Kind::Int, each[0]});
    is_reached[each.result] = true;
    reach(each.type);
    for (const Operand& operand : each.operands) {
      if (operand.is_id) reach(operand.value);
    }
  };
  std::ranges::for_each(module.code, visit);
  while (!unvisited.empty()) {
    const Instruction* declaration = module.global(unvisited.back());
    unvisited.pop_back();
    if (declaration == nullptr) continue;
    visit(*declaration);
    add_decorations(module, declaration->result, uses);
  }
  for (const Instruction& mode : module.header) {
    if (mode.op == Op::OpExecutionMode) uses.insert({FeatureUse::Kind::ExecutionMode, mode[1]});
  }
  return uses;
}

// Returns whether `identifier` is `stem` plus optional dimensions, as "dmat3x2" is for "dmat".
bool is_word_with_dimensions(std::string_view identifier, std::string_view stem) {
  return consume(identifier, stem) &&
         identifier.find_first_not_of("234x") == std::string_view::npos;
}

}  // namespace

Result<> check_features(const Editor& module, AnyTarget target, const reflect::Locator& locator) {
  if (target.language == Language::Spirv) return {};
  const std::set<FeatureUse> uses = find_marks(module);
  for (const Feature& feature : list_features()) {
    if (!lacks(target, feature.versions) ||
        std::ranges::none_of(feature.uses, [&](FeatureUse mark) { return uses.contains(mark); }))
      continue;
    const auto names_feature = [&](std::string_view identifier) {
      return std::ranges::any_of(feature.words, [&](std::string_view stem) {
        return is_word_with_dimensions(identifier, stem);
      });
    };
    const char* const what = target.language == Language::Wgsl ? "the language" : "this version";
    return locator.at_first(names_feature,
                            error(Code::TargetError, "{} lacks {}", what, feature.name));
  }
  return {};
}

}  // namespace halation::targets
