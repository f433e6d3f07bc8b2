#include "runtime/optimizer/emitter.hpp"

#include <algorithm>
#include <iterator>

#include "core/alignment.hpp"
#include "core/errors.hpp"
#include "core/stage.hpp"
#include "reflect/builtins.hpp"
#include "runtime/optimizer/schedule.hpp"
#include "runtime/optimizer/tables.hpp"
#include "spirv/builder.hpp"

namespace halation::runtime::optimizer {
namespace {

using spirv::Decoration;
using spirv::Id;
using spirv::id;
using spirv::Instruction;
using spirv::literal;
using spirv::Operand;
using spirv::StorageClass;
using spirv::word;
using Kind = Term::Kind;
using Operands = std::vector<Operand>;

constexpr std::size_t kMostVaryings = 56;

// What the two stages must agree on.
struct Interface {
  Interface(const Formula& formula, const Color& color) {
    shader.textures = textures_of(formula, color);
    add_member("MVP", {}, UniformType::Mat4);
    Terms terms = cone_of(formula, color);
    for (const TermId each : terms) {
      if (formula[each].kind == Kind::Varying) varyings.push_back(formula[each].detail);
    }
    std::ranges::copy(cone_of(formula, varyings), std::back_inserter(terms));
    for (const TermId each : terms) {
      if (formula[each].kind == Kind::Uniform) add_uniform(each, formula.uniform_of(formula[each]));
      if (formula[each].kind == Kind::Pinned && !member_of.contains(each))
        add_constant(each, formula[each]);
    }
  }

  Word add_member(const std::string& name, UniformSource source, UniformType type) {
    if (shader.uniforms.emplace(name, source).second) members.push_back({name, type});
    return static_cast<Word>(std::ranges::find(members, name, &UniformMember::name) -
                             members.begin());
  }

  void add_uniform(TermId term, const Uniform& uniform) {
    const UniformSource& source = uniform.source;
    member_of[term] = add_member(source.kind == UniformSource::Kind::Builtin
                                     ? reflect::builtin_name(source.builtin)
                                     : reflect::builtin_name(source.texture) + "_size",
                                 source, uniform.type);
  }

  // An integer travels as a float, which holds the small values that have hazards.
  void add_constant(TermId id, const Term& term) {
    const auto index = static_cast<std::uint32_t>(shader.constants.size());
    shader.constants.push_back(term.type == Scalar::Float
                                   ? term.number()
                                   : static_cast<float>(static_cast<std::int32_t>(term.detail)));
    has_large_integer |= term.type != Scalar::Float && std::abs(shader.constants.back()) >= 0x1p24F;
    member_of[id] = add_member(fmt::format("constant{}", index),
                               {.kind = UniformSource::Kind::Parameter, .parameter = index},
                               UniformType::Float);
  }

  EmittedShader shader;
  std::vector<UniformMember> members;
  std::map<TermId, Word> member_of;
  bool has_large_integer = false;
  Terms varyings;  // These terms of the vertex stage are packed four to a location.
};

class StageWriter {
 public:
  StageWriter(const Formula& formula, const Interface& shared, Stage stage)
      : formula_(formula),
        shared_(shared),
        module_(spirv::Editor::for_stage(stage == Stage::Vertex ? spv::ExecutionModel::Vertex
                                                                : spv::ExecutionModel::Fragment)),
        builder_(module_),
        block_(module_.code[1].result) {}

  spirv::Words write_vertex_stage() {
    const Operand position = builder_.emit(Op::OpLoad, floats(4), {input("Position", 4, 0)});
    const Operand placed =
        builder_.emit(Op::OpMatrixTimesVector, floats(4), {load_member(0), position});
    const Operand output = variable("gl_Position", StorageClass::Output, floats(4));
    module_.decorate(output.value, Decoration::BuiltIn, word(spv::BuiltIn::Position));
    builder_.store(output, placed);
    write_code(shared_.varyings);
    for (Word first = 0; first < shared_.varyings.size(); first += 4) {
      const auto terms = std::span(shared_.varyings).subspan(first, varying_width(first / 4));
      write_output(fmt::format("varyings{}", first / 4), first / 4, terms);
    }
    return finish();
  }

  spirv::Words write_fragment_stage(const Color& color) {
    write_code(color);
    write_output("FragColor", 0, color);
    return finish();
  }

 private:
  Id floats(std::size_t width) {
    return module_.vector_type(module_.float_type(), static_cast<Word>(width));
  }

  Id type_of(Scalar type) {
    if (type == Scalar::Float) return floats(1);
    return type == Scalar::Bool ? module_.bool_type() : module_.int_type(type == Scalar::Int);
  }

  Id type_of(UniformType type) {
    if (type == UniformType::Int || type == UniformType::Uint)
      return module_.int_type(type == UniformType::Int);
    if (type != UniformType::Mat4) return floats(reflect::layout_of(type).size / 4);
    return module_.declare({Op::OpTypeMatrix, 0, 0, {id(floats(4)), literal(4)}});
  }

  std::size_t varying_width(std::size_t location) const {
    return std::min<std::size_t>(shared_.varyings.size() - 4 * location, 4);
  }

  // `decorate` is called only for a variable that is new.
  Operand variable(
      const std::string& name, StorageClass storage_class, Id type,
      const std::function<void(Id)>& decorate = [](Id /*variable*/) {}) {
    Id& known = variables_[name];
    if (known != 0) return id(known);
    known = module_.add_global(
        {Op::OpVariable, module_.pointer_type(storage_class, type), 0, {literal(storage_class)}});
    module_.set_name(known, name);
    decorate(known);
    return id(known);
  }

  Operand input(const std::string& name, std::size_t width, Word location) {
    return variable(name, StorageClass::Input, floats(width),
                    [&](Id added) { module_.decorate(added, Decoration::Location, location); });
  }

  Operand resource(const std::string& name, StorageClass storage_class, Id type, Word binding) {
    return variable(name, storage_class, type, [&](Id added) {
      module_.decorate(added, Decoration::DescriptorSet, 0);
      module_.decorate(added, Decoration::Binding, binding);
    });
  }

  void write_output(const std::string& name, Word location, std::span<const TermId> terms) {
    const Operand output = variable(name, StorageClass::Output, floats(terms.size()));
    module_.decorate(output.value, Decoration::Location, location);
    builder_.store(output, vector_of(terms));
  }

  Id block_type() {
    if (block_type_ != 0) return block_type_;
    Instruction declaration{Op::OpTypeStruct};
    for (const UniformMember& member : shared_.members)
      declaration.operands.push_back(id(type_of(member.type)));
    block_type_ = module_.add_global(declaration);
    module_.set_name(block_type_, "UBO");
    module_.decorate(block_type_, Decoration::Block);
    module_.decorate(block_type_, Decoration::ColMajor, {}, 0);
    module_.decorate(block_type_, Decoration::MatrixStride, 16, 0);
    for (Word i = 0, offset = 0; i < shared_.members.size(); ++i) {
      const auto [size, alignment] = reflect::layout_of(shared_.members[i].type);
      offset = round_up(offset, alignment);
      module_.set_name(block_type_, shared_.members[i].name, i);
      module_.decorate(block_type_, Decoration::Offset, std::exchange(offset, offset + size), i);
    }
    return block_type_;
  }

  Operand load_member(Word index) {
    const Id type = type_of(shared_.members[index].type);
    const Operand block = resource("uniforms", StorageClass::Uniform, block_type(), 0);
    const Operand pointer =
        builder_.emit(Op::OpAccessChain, module_.pointer_type(StorageClass::Uniform, type),
                      {block, id(module_.int_constant(static_cast<int>(index)))});
    return builder_.emit(Op::OpLoad, type, {pointer});
  }

  Operand component(Operand vector, std::size_t width, Word index) {
    if (width == 1) return vector;
    return builder_.emit(Op::OpCompositeExtract, floats(1), {vector, literal(index)});
  }

  Operand load_component(Operand variable, std::size_t width, Word index) {
    return component(builder_.emit(Op::OpLoad, floats(width), {variable}), width, index);
  }

  Operand load_constant(TermId constant) {
    const Scalar type = formula_[constant].type;
    const Operand number = load_member(shared_.member_of.at(constant));
    if (type == Scalar::Float) return number;
    if (type == Scalar::Bool)
      return builder_.emit(Op::OpFUnordNotEqual, type_of(type),
                           {number, id(module_.float_constant(0))});
    const Operand whole = builder_.emit(Op::OpConvertFToS, module_.int_type(), {number});
    return type == Scalar::Int ? whole : builder_.emit(Op::OpBitcast, type_of(type), {whole});
  }

  Operand write_leaf(TermId leaf) {
    const Term& term = formula_[leaf];
    switch (term.kind) {
      case Kind::Pinned: return load_constant(leaf);
      case Kind::Uniform: {
        const Uniform& uniform = formula_.uniform_of(term);
        return component(load_member(shared_.member_of.at(leaf)),
                         reflect::layout_of(uniform.type).size / 4, uniform.component);
      }
      case Kind::TexCoord: return load_component(input("TexCoord", 2, 1), 2, term.axis);
      case Kind::FragCoord: {
        const Operand place =
            variable("gl_FragCoord", StorageClass::Input, floats(4), [&](Id added) {
              module_.decorate(added, Decoration::BuiltIn, word(spv::BuiltIn::FragCoord));
            });
        return load_component(place, 4, term.axis);
      }
      case Kind::Varying: {
        const auto index = static_cast<Word>(std::ranges::find(shared_.varyings, term.detail) -
                                             shared_.varyings.begin());
        const std::size_t width = varying_width(index / 4);
        return load_component(input(fmt::format("varyings{}", index / 4), width, index / 4), width,
                              index % 4);
      }
      default: break;
    }
    if (term.type != Scalar::Bool)
      return id(module_.scalar_constant(type_of(term.type), term.detail));
    return id(module_.declare(
        {term.detail != 0 ? Op::OpConstantTrue : Op::OpConstantFalse, module_.bool_type()}));
  }

  Operand vector_of(std::span<const TermId> terms) {
    Operands parts;
    for (const TermId term : terms) parts.push_back(values_.at(term));
    if (parts.size() == 1) return parts.front();
    const Id type =
        module_.vector_type(type_of(formula_[terms[0]].type), static_cast<Word>(terms.size()));
    return builder_.emit(Op::OpCompositeConstruct, type, std::move(parts));
  }

  Operand load_texture(const Texture& texture, bool keeps_sampler) {
    const std::vector<Texture>& textures = shared_.shader.textures;
    const auto binding =
        static_cast<Word>(std::ranges::find(textures, texture) - textures.begin()) + 1;
    const Id image =
        module_.declare({Op::OpTypeImage,
                         0,
                         0,
                         {id(floats(1)), literal(spv::Dim::Dim2D), literal(0), literal(0),
                          literal(0), literal(1), literal(spv::ImageFormat::Unknown)}});
    const Id sampled = module_.declare({Op::OpTypeSampledImage, 0, 0, {id(image)}});
    const std::string name = fmt::format(
        "{}_{}", texture.table ? "Table" : reflect::builtin_name(texture.source), binding);
    const Operand loaded = builder_.emit(
        Op::OpLoad, sampled, {resource(name, StorageClass::UniformConstant, sampled, binding)});
    return keeps_sampler ? loaded : builder_.emit(Op::OpImage, image, {loaded});
  }

  Operand write_tap(const Term& tap, bool is_in_branch) {
    using Mask = spv::ImageOperandsMask;
    const Access& access = formula_.access_of(tap);
    const std::span rest = tap.operands().subspan(2);
    Operands operands{load_texture(access.texture, access.kind != Access::Kind::Fetch),
                      vector_of(tap.operands().first(2))};
    Op op = Op::OpImageSampleExplicitLod;
    Mask mask = Mask::Lod;
    Operands more;
    if (access.kind == Access::Kind::Gradient) {
      mask = Mask::Grad;
      more = {vector_of(rest.first(2)), vector_of(rest.last(2))};
    } else if (!rest.empty()) {
      more = {vector_of(rest)};
    }
    if (access.kind == Access::Kind::Fetch) op = Op::OpImageFetch;
    if (access.kind == Access::Kind::Gather) {
      op = Op::OpImageGather;
      operands.push_back(id(module_.int_constant(static_cast<int>(access.gathered_channel))));
    }
    // A tap in a branch has no mipmaps, and must not ask its neighbours for a level.
    if (access.kind == Access::Kind::Sample && is_in_branch) more = {id(module_.float_constant(0))};
    if (access.kind == Access::Kind::Sample && !is_in_branch)
      std::tie(op, mask) = std::pair(Op::OpImageSampleImplicitLod, Mask::Bias);
    Word bits = more.empty() ? 0 : word(mask);
    if (access.offset != decltype(access.offset){}) {
      bits |= word(Mask::ConstOffset);
      more.push_back(id(module_.declare({Op::OpConstantComposite,
                                         module_.vector_type(module_.int_type(), 2),
                                         0,
                                         {id(module_.int_constant(access.offset[0])),
                                          id(module_.int_constant(access.offset[1]))}})));
    }
    if (bits != 0) operands.push_back(literal(bits));
    operands.insert(operands.end(), more.begin(), more.end());
    return builder_.emit(op, floats(4), std::move(operands));
  }

  Operand write_term(const Term& term, bool is_in_branch) {
    if (term.kind == Kind::Tap) return write_tap(term, is_in_branch);
    if (term.kind == Kind::Channel) return component(values_.at(term[0]), 4, term.detail);
    const std::span terms = term.operands();
    Operands operands;
    for (const TermId operand : terms) operands.push_back(values_.at(operand));
    if (term.op == Op::OpDot)
      operands = {vector_of(terms.first(terms.size() / 2)),
                  vector_of(terms.last(terms.size() / 2))};
    if (term.is_derivative() && term.op > Op::OpFwidth)
      module_.require(spv::Capability::DerivativeControl);
    if (term.op != Op::OpExtInst) return builder_.emit(term.op, type_of(term.type), operands);
    return builder_.call(static_cast<GLSLstd450>(term.detail), type_of(term.type), operands);
  }

  void start_block(Id label) { builder_.code.push_back({Op::OpLabel, 0, block_ = label}); }

  void write_branch(const Statement& branch) {
    const std::array labels{module_.new_id(), module_.new_id()};
    const Id end = module_.new_id();
    builder_.code.push_back({Op::OpSelectionMerge, 0, 0, {id(end), literal(0)}});
    builder_.code.push_back(
        {Op::OpBranchConditional, 0, 0, {values_.at(branch.term), id(labels[0]), id(labels[1])}});
    std::array<Id, 2> last_blocks{};
    for (const std::size_t side : {0, 1}) {
      start_block(labels.at(side));
      write_statements(side == 0 ? branch.if_true : branch.if_false, /*is_in_branch=*/true);
      builder_.code.push_back({Op::OpBranch, 0, 0, {id(end)}});
      last_blocks.at(side) = block_;
    }
    start_block(end);
    for (const TermId merge : branch.merges) {
      const Term& term = formula_[merge];
      values_[merge] = builder_.emit(
          Op::OpPhi, type_of(term.type),
          {values_.at(term[1]), id(last_blocks[0]), values_.at(term[2]), id(last_blocks[1])});
    }
  }

  void write_statements(const Statements& statements, bool is_in_branch) {
    for (const Statement& each : statements) {
      if (each.merges.empty()) {
        values_[each.term] = write_term(formula_[each.term], is_in_branch);
      } else {
        write_branch(each);
      }
    }
  }

  void write_code(std::span<const TermId> roots) {
    for (const TermId term : cone_of(formula_, roots)) {
      if (formula_[term].operands().empty()) values_[term] = write_leaf(term);
    }
    write_statements(schedule(formula_, roots), /*is_in_branch=*/false);
  }

  spirv::Words finish() {
    module_.code.insert(module_.main_body(), builder_.code.begin(), builder_.code.end());
    module_.update_interface();
    return module_.write();
  }

  const Formula& formula_;
  const Interface& shared_;
  spirv::Editor module_;
  spirv::Builder builder_;
  Id block_;
  Id block_type_ = 0;
  std::map<std::string, Id> variables_;
  std::unordered_map<TermId, Operand> values_;
};

}  // namespace

std::optional<EmittedShader> emit(const Formula& formula, const Color& color) {
  Interface shared(formula, color);
  if (shared.varyings.size() > kMostVaryings || shared.shader.textures.size() > kMostTextures ||
      shared.has_large_integer)
    return std::nullopt;
  shared.shader.modules = {
      StageWriter(formula, shared, Stage::Vertex).write_vertex_stage(),
      StageWriter(formula, shared, Stage::Fragment).write_fragment_stage(color)};
  return std::move(shared.shader);
}

}  // namespace halation::runtime::optimizer
