#include "spirv/reader.hpp"

#include <algorithm>

#include "core/errors.hpp"

namespace halation::spirv {
namespace {

using spv::Op;

std::optional<TypeKind> kind_declared_by(Op op) {
  switch (op) {
    case Op::OpTypeVoid: return TypeKind::Void;
    case Op::OpTypeBool: return TypeKind::Bool;
    case Op::OpTypeInt: return TypeKind::Int;
    case Op::OpTypeFloat: return TypeKind::Float;
    case Op::OpTypeVector: return TypeKind::Vector;
    case Op::OpTypeMatrix: return TypeKind::Matrix;
    case Op::OpTypeImage: return TypeKind::Image;
    case Op::OpTypeSampler: return TypeKind::Sampler;
    case Op::OpTypeSampledImage: return TypeKind::SampledImage;
    case Op::OpTypeArray: return TypeKind::Array;
    case Op::OpTypeRuntimeArray: return TypeKind::RuntimeArray;
    case Op::OpTypeStruct: return TypeKind::Structure;
    case Op::OpTypeOpaque: return TypeKind::Opaque;
    case Op::OpTypePointer: return TypeKind::Pointer;
    case Op::OpTypeFunction: return TypeKind::Function;
    case Op::OpTypeEvent: return TypeKind::Event;
    case Op::OpTypeDeviceEvent: return TypeKind::DeviceEvent;
    case Op::OpTypeReserveId: return TypeKind::ReserveId;
    case Op::OpTypeQueue: return TypeKind::Queue;
    case Op::OpTypePipe: return TypeKind::Pipe;
    case Op::OpTypeForwardPointer: return TypeKind::ForwardPointer;
    case Op::OpTypePipeStorage: return TypeKind::PipeStorage;
    case Op::OpTypeNamedBarrier: return TypeKind::NamedBarrier;
    case Op::OpTypeAccelerationStructureKHR:
    case Op::OpTypeRayQueryKHR:
    case Op::OpTypeHitObjectNV:
    case Op::OpTypeCooperativeMatrixNV: return TypeKind::Extension;
    default: return std::nullopt;
  }
}

}  // namespace

std::size_t ModuleReader::read(std::span<const Word> words) {
  if (!error_.empty()) return 0;
  const std::size_t length = words[0] >> spv::WordCountShift;
  if (length == 0 || length > words.size()) {
    fail(length == 0 ? "an instruction has no length" : "the module is truncated");
  } else {
    operands_ = words.subspan(1, length - 1);
    read_instruction(static_cast<Op>(words[0] & spv::OpCodeMask));
  }
  if (!error_.empty()) return 0;
  position_ += length;
  return length;
}

Result<Module> ModuleReader::finish() {
  if (!error_.empty()) return error(Code::BadSpirv, "bad SPIR-V at word {}: {}", position_, error_);
  if (!has_memory_model_) return error(Code::BadSpirv, "the module is truncated: no memory model");
  const auto is_defined = [&](Id id) { return std::ranges::binary_search(functions_, id); };
  std::ranges::sort(functions_);
  if (in_function_ || !std::ranges::all_of(needed_functions_, is_defined) ||
      (functions_.empty() && !is_library_)) {
    return error(Code::BadSpirv, "the module is truncated: a function is missing or unfinished");
  }
  return std::move(module_);
}

void ModuleReader::fail(std::string fault) {
  if (error_.empty()) error_ = std::move(fault);
}

Word ModuleReader::next() {
  if (operands_.empty()) {
    fail("an instruction lacks an operand");
    return 0;
  }
  const Word value = operands_.front();
  operands_ = operands_.subspan(1);
  return value;
}

Id ModuleReader::next_id() {
  const Id id = next();
  if (id == 0 || id >= bound_) fail(fmt::format("id {} is out of bounds", id));
  return id;
}

std::string ModuleReader::next_string() {
  std::string text;
  while (true) {
    const Word four = next();
    for (int shift = 0; shift < 32; shift += 8) {
      if ((four >> shift & 0xff) == 0) return text;
      text += static_cast<char>(four >> shift);
    }
  }
}

StorageClass ModuleReader::next_storage_class() {
  const Word value = next();
  const auto storage_class = to_storage_class(value);
  if (!storage_class) fail(fmt::format("{} is not a valid storage class", value));
  return storage_class.value_or(StorageClass::Private);
}

TypeToken ModuleReader::next_type(bool (Type::*required)() const) {
  const Id id = next_id();
  const auto found = tokens_.find(id);
  if (found != tokens_.end() &&
      (required == nullptr || (module_.types_[found->second].*required)())) {
    return found->second;
  }
  fail(fmt::format("id {} is not a valid type here", id));
  return {};
}

std::optional<Word> ModuleReader::constant(Id id) const {
  const auto found = constants_.find(id);
  return found == constants_.end() ? std::nullopt : std::optional(found->second);
}

void ModuleReader::read_instruction(Op op) {
  switch (op) {
    case Op::OpCapability:
      module_.capabilities_.push_back(next());
      is_library_ |= module_.capabilities_.back() == word(spv::Capability::Linkage);
      break;
    case Op::OpMemoryModel: read_memory_model(); break;
    case Op::OpName:
    case Op::OpMemberName: {
      const Id id = next_id();
      const Word member = op == Op::OpName ? Module::kWhole : next();
      module_.names_[{id, member}] = next_string();
      break;
    }
    case Op::OpDecorate:
    case Op::OpMemberDecorate: {
      const Id id = next_id();
      const Word member = op == Op::OpDecorate ? Module::kWhole : next();
      const auto kind = static_cast<Decoration>(next());
      module_.decorations_[{id, member, kind}] = operands_.empty() ? 0 : next();
      break;
    }
    case Op::OpConstant:
    case Op::OpSpecConstant: {
      next_type();
      const Id id = next_id();
      constants_[id] = next();
      break;
    }
    case Op::OpVariable: read_variable(); break;
    case Op::OpLoad:
    case Op::OpStore: read_memory_operation(op == Op::OpStore); break;
    case Op::OpAccessChain:
    case Op::OpInBoundsAccessChain: {
      next_type();
      AccessChain& chain = module_.access_chains_.emplace_back(AccessChain{next_id(), next_id()});
      if (!operands_.empty()) chain.first_index = constant(next_id());
      break;
    }
    case Op::OpImageSampleImplicitLod:
    case Op::OpImageSampleExplicitLod:
    case Op::OpImageSampleProjImplicitLod:
    case Op::OpImageSampleProjExplicitLod:
    case Op::OpImageSparseSampleImplicitLod:
    case Op::OpImageSparseSampleExplicitLod: read_sample(); break;
    case Op::OpEntryPoint:
      next();
      needed_functions_.push_back(next_id());
      break;
    case Op::OpFunctionCall:
      next_type();
      next_id();
      needed_functions_.push_back(next_id());
      while (!operands_.empty()) module_.call_arguments_.push_back(next_id());
      break;
    case Op::OpFunction:
      if (std::exchange(in_function_, true)) fail("a function starts inside another");
      next_type();
      functions_.push_back(next_id());
      break;
    case Op::OpFunctionEnd:
      if (!std::exchange(in_function_, false)) fail("a function ends that never started");
      break;
    default:
      if (const auto kind = kind_declared_by(op)) read_type(*kind);
  }
}

void ModuleReader::read_memory_model() {
  next();
  const Word value = next();
  const auto model = to_memory_model(value);
  if (!model) fail(fmt::format("{} is not a valid memory model", value));
  module_.memory_model_ = model.value_or(MemoryModel::Simple);
  has_memory_model_ = true;
}

void ModuleReader::read_variable() {
  const TypeToken pointer = next_type(&Type::is_pointer);
  const Id id = next_id();
  const StorageClass storage_class = next_storage_class();
  if (!error_.empty()) return;
  module_.variables_.push_back({id, storage_class, module_.types_[pointer].base.value()});
}

void ModuleReader::read_memory_operation(bool is_store) {
  if (!is_store) next_type();
  const Id result = is_store ? 0 : next_id();
  MemoryOperation operation{is_store, next_id()};
  if (!is_store) loads_.emplace_back(result, operation.pointer);
  if (is_store) next_id();
  // Operands follow in the order of their bits, so any that an extension adds come after these.
  if (!operands_.empty()) operation.access = MemoryAccess::from_bits_truncate(next());
  const MemoryAccess access = operation.access;
  if (access.contains(MemoryAccess::Aligned)) operation.alignment = next();
  if (access.contains(MemoryAccess::MakePointerAvailable)) operation.available_scope = next_id();
  if (access.contains(MemoryAccess::MakePointerVisible)) operation.visible_scope = next_id();
  module_.memory_operations_.push_back(operation);
}

// Records which variable a sample reads. The texture is normally loaded just before it is sampled;
// if no recent load matches, the texture's own id is recorded.
void ModuleReader::read_sample() {
  constexpr std::size_t kLoadsToSearch = 256;
  next_type();
  next_id();
  const Id texture = next_id();
  const auto recent = std::span(loads_).last(std::min(loads_.size(), kLoadsToSearch));
  const auto load =
      std::ranges::find(recent.rbegin(), recent.rend(), texture, &std::pair<Id, Id>::first);
  module_.sampled_variables_.push_back(load != recent.rend() ? load->second : texture);
}

void ModuleReader::read_type(TypeKind kind) {
  const Id id = next_id();
  Type type{kind};
  switch (kind) {
    case TypeKind::Int:
      type.width = next();
      type.is_signed = next() != 0;
      break;
    case TypeKind::Float: type.width = next(); break;
    case TypeKind::Vector:
    case TypeKind::Matrix:
      type.base = next_type(type.is_vector() ? &Type::is_scalar : &Type::is_vector);
      type.count = next();
      break;
    case TypeKind::Image:
      type.base = next_type();
      type.image = {static_cast<Dim>(next()), next(), next() != 0, next() != 0, next(), next()};
      break;
    case TypeKind::SampledImage: type.base = next_type(&Type::is_image); break;
    case TypeKind::Array:
      type.base = next_type();
      type.count = constant(next_id()).value_or(0);
      break;
    case TypeKind::RuntimeArray: type.base = next_type(); break;
    case TypeKind::Structure:
    case TypeKind::Function:
      if (type.is_function()) type.base = next_type();
      if (type.is_structure()) type.identity = id;
      while (!operands_.empty()) type.members.push_back(next_type());
      break;
    case TypeKind::Opaque: type.name = next_string(); break;
    case TypeKind::Pointer:
      type.storage_class = next_storage_class();
      type.base = next_type();
      break;
    case TypeKind::Pipe: type.access = next(); break;
    case TypeKind::ForwardPointer:
      type.storage_class = next_storage_class();
      type.identity = id;
      break;
    case TypeKind::Extension: type.identity = id; break;
    default: break;
  }
  const auto earlier = tokens_.find(id);
  if (earlier != tokens_.end() && !module_.types_[earlier->second].is_forward_pointer()) {
    fail(fmt::format("type {} is declared twice", id));
  }
  if (error_.empty()) tokens_[id] = module_.types_.insert(std::move(type));
}

}  // namespace halation::spirv
