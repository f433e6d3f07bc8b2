#include "reflect/varyings.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "reflect/varying_layout.hpp"
#include "spirv/builder.hpp"

namespace halation::reflect {
namespace {

using namespace spirv;
using Components = std::vector<VaryingComponent>;

// An interpolateAt call, with the part of an input that it points to.
struct Interpolant {
  std::size_t position;  // The call's index in the module's code.
  Id variable;
  std::vector<int> path;
};

std::vector<Interpolant> find_interpolants(const Editor& module) {
  std::vector<Interpolant> found;
  std::map<Id, const Instruction*> chains;
  if (std::ranges::none_of(module.code, &Instruction::is_interpolation)) return found;
  for (std::size_t at = 0; at < module.code.size(); ++at) {
    const Instruction& instruction = module.code[at];
    if (instruction.is_access_chain()) chains[instruction.result] = &instruction;
    if (!instruction.is_interpolation()) continue;
    Interpolant& interpolant = found.emplace_back(Interpolant{at, instruction[2], {}});
    while (chains.contains(interpolant.variable)) {
      const Instruction& chain = *chains[interpolant.variable];
      for (std::size_t i = chain.operands.size(); i-- > 1;) {
        interpolant.path.insert(
            interpolant.path.begin(),
            static_cast<int>(module.constant_value(chain[i]).value_or(Module::kWhole)));
      }
      interpolant.variable = chain[0];
    }
  }
  return found;
}

// Returns the part that consists of exactly these components, in order, or null if there is none.
const VaryingPart* whole_part(const Components& components) {
  const VaryingPart* part = components.front().part;
  if (part == nullptr || part->count != components.size()) return nullptr;
  for (Word i = 0; i < part->count; ++i) {
    if (components[i].part != part || components[i].index != i) return nullptr;
  }
  return part;
}

// One stage's side of the interface. A variable from the source stays on the interface if it is
// exactly one linked varying. Any other becomes private, and `main` copies to or from it.
class Side {
 public:
  Side(Editor& module, StorageClass storage_class, std::span<const VaryingPart> parts)
      : module_(module), storage_class_(storage_class) {
    for (const VaryingPart& part : parts) demoted_.insert(part.variable);
  }

  void connect(const LinkedVarying& varying, const Components& ours) {
    const VaryingPart& shape = varying.first_input();
    const VaryingPart* part = whole_part(ours);
    Id variable = 0;
    if (part != nullptr && part->path.empty() && part->scalar == shape.scalar) {
      variable = part->variable;
      demoted_.erase(variable);
      module_.remove_decorations(variable);
    } else {
      const Id scalar = scalar_of(shape);
      const Id type = module_.vector_type(scalar, static_cast<Word>(ours.size()));
      variable = module_.add_global({Op::OpVariable,
                                     module_.pointer_type(storage_class_, type),
                                     0,
                                     {literal(storage_class_)}});
      copies_.push_back({&ours, variable, type, scalar});
    }
    module_.set_name(variable, fmt::format("hal_varying{:02}", varying.location));
    module_.decorate(variable, Decoration::Location, varying.location);
    for (const Decoration qualifier : shape.qualifiers) module_.decorate(variable, qualifier);
  }

  // Points an interpolateAt call at the new input variable, since it cannot take a private copy.
  Result<> redirect(const Interpolant& interpolant, const Locator& locator) {
    if (!demoted_.contains(interpolant.variable)) return {};
    Instruction& call = module_.code[interpolant.position];
    bool is_connected = false;
    for (const Copy& copy : copies_) {
      const VaryingPart& part = *copy.components->front().part;
      if (part.variable != interpolant.variable) continue;
      is_connected = true;
      if (part.path != interpolant.path) continue;
      call.operands[2] = id(copy.variable);
      return {};
    }
    if (!is_connected) {
      call = {Op::OpLoad, call.type, call.result, {call.operands[2]}};
      return {};
    }
    const std::string name = module_.name(interpolant.variable);
    return locator.at_name(name, error(Code::Unsupported,
                                       "interpolateAt can take only a whole element of '{}' that "
                                       "has a constant index and that the vertex stage writes",
                                       name));
  }

  void finish() {
    demote();
    module_.update_interface();
    if (copies_.empty()) return;
    if (storage_class_ == StorageClass::Output) {
      return insert_before_returns(module_, [&](Builder& builder) {
        for (const Copy& copy : copies_) copy_out(builder, copy);
      });
    }
    Builder builder(module_);
    for (const Copy& copy : copies_) copy_in(builder, copy);
    module_.code.insert(module_.main_body(), builder.code.begin(), builder.code.end());
  }

 private:
  struct Copy {
    const Components* components;
    Id variable;  // The new input or output variable.
    Id type;
    Id scalar;
  };

  Id scalar_of(const VaryingPart& part) {
    const Type& scalar = part.scalar;
    if (scalar.is_float()) return module_.declare({Op::OpTypeFloat, 0, 0, {literal(scalar.width)}});
    return module_.declare(
        {Op::OpTypeInt, 0, 0, {literal(scalar.width), literal(scalar.is_signed)}});
  }

  void demote() {
    const auto make_private = [&](Instruction& pointer) {
      pointer.type = module_.pointer_type(StorageClass::Private, module_.pointee(pointer.type));
    };
    for (const Id result : demoted_) {
      Instruction& variable = module_.declaration(result);
      const Id type = module_.pointee(variable.type);
      make_private(variable);
      variable.operands = {literal(StorageClass::Private), id(module_.null_constant(type))};
      module_.remove_decorations(result);
      Id element = type;
      while (module_.declaration(element).op == Op::OpTypeArray)
        element = module_.declaration(element)[0];
      module_.remove_decorations(element);
    }
    for (Instruction& instruction : module_.code) {
      if (!instruction.is_access_chain() || !demoted_.contains(instruction[0])) continue;
      make_private(instruction);
      demoted_.insert(instruction.result);
    }
  }

  // Returns a pointer to a part that has become private, or to one of its components.
  Operand pointer_to(Builder& builder, const VaryingPart& part, std::optional<Word> component) {
    std::vector<Operand> chain{id(part.variable)};
    for (const int index : part.path) chain.push_back(id(module_.int_constant(index)));
    if (component && part.count > 1)
      chain.push_back(id(module_.int_constant(static_cast<int>(*component))));
    if (chain.size() == 1) return chain.front();
    const Id type = module_.vector_type(scalar_of(part), component ? 1 : part.count);
    return builder.emit(Op::OpAccessChain, module_.pointer_type(StorageClass::Private, type),
                        chain);
  }

  void copy_in(Builder& builder, const Copy& copy) {
    const Components& components = *copy.components;
    const Operand value = builder.emit(Op::OpLoad, copy.type, {id(copy.variable)});
    if (const VaryingPart* part = whole_part(components))
      return builder.store(pointer_to(builder, *part, std::nullopt), value);
    for (Word i = 0; i < components.size(); ++i) {
      const Operand pointer = pointer_to(builder, *components[i].part, components[i].index);
      builder.store(pointer,
                    components.size() == 1
                        ? value
                        : builder.emit(Op::OpCompositeExtract, copy.scalar, {value, literal(i)}));
    }
  }

  void copy_out(Builder& builder, const Copy& copy) {
    const VaryingPart* whole = whole_part(*copy.components);
    if (whole != nullptr && scalar_of(*whole) == copy.scalar) {
      return builder.store(
          id(copy.variable),
          builder.emit(Op::OpLoad, copy.type, {pointer_to(builder, *whole, std::nullopt)}));
    }
    std::vector<Operand> values;
    for (const auto& [part, index] : *copy.components) {
      if (part == nullptr) {
        values.push_back(id(module_.null_constant(copy.scalar)));
        continue;
      }
      const Operand value =
          builder.emit(Op::OpLoad, scalar_of(*part), {pointer_to(builder, *part, index)});
      values.push_back(scalar_of(*part) == copy.scalar
                           ? value
                           : builder.emit(Op::OpBitcast, copy.scalar, {value}));
    }
    builder.store(id(copy.variable),
                  values.size() == 1 ? values.front()
                                     : builder.emit(Op::OpCompositeConstruct, copy.type, values));
  }

  Editor& module_;
  StorageClass storage_class_;
  std::set<Id> demoted_;
  std::vector<Copy> copies_;
};

Result<> check_widths(const LinkedVarying& varying, const Editor& vertex, const Editor& fragment,
                      const Locator& locator) {
  for (std::size_t i = 0; i < varying.inputs.size(); ++i) {
    const VaryingPart& input = *varying.inputs[i].part;
    const VaryingPart* output = varying.outputs[i].part;
    if (output == nullptr || output->scalar.width == input.scalar.width) continue;
    const std::string name = fragment.name(input.variable);
    return locator.at_name(
        name, error(Code::BadInterface,
                    "'{}' and the vertex stage's '{}' share location {} but differ in type", name,
                    vertex.name(output->variable), input.first_component / 4));
  }
  return {};
}

std::vector<std::string> name_unwritten(const Module& fragment, std::span<const VaryingPart> inputs,
                                        std::span<const VaryingPart> outputs) {
  std::set<Id> unwritten;
  for (const VaryingPart& input : inputs) {
    if (!is_written(input, outputs)) unwritten.insert(input.variable);
  }
  std::vector<std::string> names;
  for (const Id variable : unwritten) {
    if (std::ranges::count(fragment.memory_operations(), variable, &MemoryOperation::pointer) > 0 ||
        std::ranges::count(fragment.access_chains(), variable, &AccessChain::base) > 0)
      names.emplace_back(fragment.name(variable));
  }
  return names;
}

// glslang declares all of gl_PerVertex, and Vulkan counts each member against a device's varyings.
void drop_unused_builtin_outputs(Editor& vertex) {
  std::map<Id, Word> members_used;
  for (const Instruction& chain : vertex.code) {
    const Instruction* base = chain.is_access_chain() ? vertex.global(chain[0]) : nullptr;
    if (base == nullptr || (*base)[0] != word(StorageClass::Output)) continue;
    // The shader's own output blocks are private at this point, so a struct must be gl_PerVertex.
    const Id type = vertex.pointee(base->type);
    if (vertex.declaration(type).op != Op::OpTypeStruct) continue;
    members_used[type] = std::max(members_used[type], vertex.constant_value(chain[1]).value() + 1);
  }
  for (const auto& [type, count] : members_used) {
    vertex.declaration(type).operands.resize(count);
    std::erase_if(vertex.notes[type], [kept = count](const Instruction& note) {
      return (note.op == Op::OpMemberName || note.op == Op::OpMemberDecorate) && note[1] >= kept;
    });
  }
}

}  // namespace

Result<std::vector<std::string>> link_varyings(Editor& vertex, Editor& fragment,
                                               const std::vector<bool>& used_by_fragment,
                                               const Locator& locator) {
  ASSIGN_OR_RETURN(const auto outputs, list_varyings(vertex.declared(), StorageClass::Output));
  ASSIGN_OR_RETURN(auto inputs, list_varyings(fragment.declared(), StorageClass::Input));
  Side vertex_side(vertex, StorageClass::Output, outputs);
  Side fragment_side(fragment, StorageClass::Input, inputs);
  std::vector<std::string> unwritten = name_unwritten(fragment.declared(), inputs, outputs);
  std::erase_if(inputs,
                [&](const VaryingPart& input) { return !used_by_fragment[input.variable]; });

  const std::vector<Interpolant> interpolants = find_interpolants(fragment);
  std::set<Id> interpolated;
  for (const Interpolant& each : interpolants) interpolated.insert(each.variable);
  const std::vector<LinkedVarying> varyings = lay_out_varyings(outputs, inputs, interpolated);
  for (const LinkedVarying& varying : varyings)
    RETURN_IF_FAILED(check_widths(varying, vertex, fragment, locator));
  for (const LinkedVarying& varying : varyings) {
    vertex_side.connect(varying, varying.outputs);
    fragment_side.connect(varying, varying.inputs);
  }
  for (const Interpolant& each : interpolants)
    RETURN_IF_FAILED(fragment_side.redirect(each, locator));
  vertex_side.finish();
  fragment_side.finish();
  drop_unused_builtin_outputs(vertex);
  return unwritten;
}

}  // namespace halation::reflect
