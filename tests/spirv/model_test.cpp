#include <algorithm>
#include <random>
#include <set>
#include <sstream>

#include "core/os/os.hpp"
#include "core/text.hpp"
#include "halation/spirv.hpp"
#include "tests/support/sandbox.hpp"
#include "tests/support/spirv_tools.hpp"

namespace halation::test {
namespace {

using namespace spirv;

// Returns the names and values of one enumeration, by default in the installed SPIRV-Headers.
std::vector<std::pair<std::string, Word>> enumerants_of(
    const std::string& kind, const std::string& path = spirv_header_path("spirv.hpp11")) {
  const std::string header = must(os::native_files()->read(path));
  std::vector<std::pair<std::string, Word>> found;
  Lines lines(std::string_view(header).substr(header.find("enum class " + kind + " ")));
  for (lines.next(); lines.next() && lines.text() != "};" && !contains(lines.text(), "Max = ");) {
    const auto words = split(lines.text(), ' ');
    found.emplace_back(words.at(0), std::stoul(std::string(words.at(2))));
  }
  return found;
}

const std::string kModule = R"(
  OpCapability Shader
  OpMemoryModel Logical Vulkan
  OpEntryPoint Fragment %40 "main"
  OpName %30 "counter"
  %1 = OpTypeVoid
  %2 = OpTypeBool
  %3 = OpTypeInt 32 0
  %4 = OpTypeFloat 32
  %5 = OpTypeVector %4 3
  %6 = OpTypeMatrix %5 2
  %7 = OpTypeImage %4 2D 0 0 0 1 Unknown
  %8 = OpTypeSampler
  %9 = OpTypeSampledImage %7
  %25 = OpConstant %3 5
  %10 = OpTypeArray %4 %25
  %11 = OpTypeRuntimeArray %4
  %12 = OpTypeStruct %4 %5
  %13 = OpTypeOpaque "handle"
  %14 = OpTypePointer Private %3
  %15 = OpTypeFunction %1
  %16 = OpTypeEvent
  %17 = OpTypeDeviceEvent
  %18 = OpTypeReserveId
  %19 = OpTypeQueue
  %20 = OpTypePipe ReadOnly
  OpTypeForwardPointer %21 PhysicalStorageBuffer
  %22 = OpTypePipeStorage
  %23 = OpTypeNamedBarrier
  %30 = OpVariable %14 Private
  %40 = OpFunction %1 None %15
  %41 = OpLabel
  %42 = OpLoad %3 %30
  %43 = OpLoad %3 %30 Volatile|Aligned|MakePointerVisible|NonPrivatePointer 16 %25
  OpStore %30 %42 Nontemporal|MakePointerAvailable %25
  OpReturn
  OpFunctionEnd)";

TEST_CASE("Storage classes and memory models are those of SPIRV-Headers", "[spirv]") {
  REQUIRE(enumerants_of("StorageClass").size() > 30);
  for (const auto& [name, value] : enumerants_of("StorageClass")) {
    INFO(name);
    CHECK(to_storage_class(name) == static_cast<StorageClass>(value));
    CHECK(to_storage_class(to_string(to_storage_class(value).value())) == to_storage_class(value));
  }
  for (const auto& [name, value] : enumerants_of("MemoryModel")) {
    CHECK(word(to_memory_model(name).value()) == value);
    CHECK(to_memory_model(value) == to_memory_model(name));
  }
  CHECK_FALSE(to_storage_class(13));
  CHECK_FALSE(to_storage_class("private"));
  CHECK_FALSE(to_memory_model(4));
  CHECK_FALSE(to_memory_model(""));
}

TEST_CASE("Decorations and dimensions have the numbers of SPIRV-Headers", "[spirv]") {
  const std::string ours = source_path("spirv/include/halation/spirv.hpp");
  for (const std::string kind : {"Decoration", "Dim"}) {
    const auto theirs = enumerants_of(kind);
    REQUIRE(enumerants_of(kind, ours).size() > 5);
    for (const auto& enumerant : enumerants_of(kind, ours)) {
      INFO(enumerant.first);
      CHECK(std::ranges::count(theirs, enumerant) == 1);
    }
  }
}

TEST_CASE("The enumerations print their names", "[spirv]") {
  std::ostringstream text;
  text << StorageClass::RayPayloadKHR << ' ' << MemoryModel::VulkanKHR;
  CHECK(text.str() == "RayPayloadKHR Vulkan");
}

TEST_CASE("MemoryAccess behaves as a set of six bits", "[spirv]") {
  CHECK(MemoryAccess::all().bits() == 0x3f);
  CHECK(MemoryAccess::all().is_all());
  CHECK(MemoryAccess::empty().is_empty());
  CHECK_FALSE(MemoryAccess::from_bits(0x41));
  CHECK(MemoryAccess::from_bits_truncate(0x41) == MemoryAccess::Volatile);
  CHECK(to_string(MemoryAccess::Aligned | MemoryAccess::NonPrivatePointer) ==
        "Aligned|NonPrivatePointer");
  for (Word a = 0; a < 64; ++a) {
    for (Word b = 0; b < 64; b += 5) {
      const MemoryAccess x = MemoryAccess::from_bits(a).value();
      const MemoryAccess y = MemoryAccess::from_bits(b).value();
      std::array<MemoryAccess, 5> changed{x, x, x, x, x};
      changed[0].insert(y);
      changed[1].remove(y);
      changed[2].toggle(y);
      changed[3].set(y, true);
      changed[4].set(y, false);
      REQUIRE(changed == std::array{x | y, x - y, x ^ y, x | y, x - y});
      REQUIRE(std::array{(x | y).bits(), (x & y).bits(), (x ^ y).bits(), (x - y).bits(),
                         (~x).bits()} == std::array{a | b, a & b, a ^ b, a & ~b, 63 - a});
      REQUIRE(std::pair{x.contains(y), x.intersects(y)} == std::pair{(a & b) == b, (a & b) != 0});
    }
  }
}

TEST_CASE("Each kind of type answers to its own predicate alone", "[spirv]") {
  const std::vector<bool (Type::*)() const> kinds{
      &Type::is_void,         &Type::is_bool,          &Type::is_int,
      &Type::is_float,        &Type::is_vector,        &Type::is_matrix,
      &Type::is_image,        &Type::is_sampler,       &Type::is_sampled_image,
      &Type::is_array,        &Type::is_runtime_array, &Type::is_structure,
      &Type::is_opaque,       &Type::is_pointer,       &Type::is_function,
      &Type::is_event,        &Type::is_device_event,  &Type::is_reserve_id,
      &Type::is_queue,        &Type::is_pipe,          &Type::is_forward_pointer,
      &Type::is_pipe_storage, &Type::is_named_barrier};
  TypeTable types = must(Module::read_bytes(assemble(kModule))).types();
  REQUIRE(types.size() == kinds.size());
  for (Word i = 0; i < kinds.size(); ++i) {
    const Type& type = types[TypeToken{i}];
    for (Word k = 0; k < kinds.size(); ++k) REQUIRE((type.*kinds[k])() == (i == k));
    CHECK(type.is_numerical() == (i == 2 || i == 3));
    CHECK(type.is_scalar() == (i >= 1 && i <= 3));
    CHECK(type.is_aggregate() == (i >= 9 && i <= 11));
    CHECK(type.is_composite() == (type.is_aggregate() || i == 4 || i == 5));
  }
  CHECK(types[TypeToken{5}].base == TypeToken{4});
  CHECK(types.describe(TypeToken{5}) == "mat2x3");
  CHECK(types.describe(TypeToken{9}) == "float[5]");
  CHECK(types.insert({.kind = TypeKind::Float, .width = 32}) == TypeToken{3});
  CHECK(types.insert({.kind = TypeKind::Float, .width = 64}) == TypeToken{23});
}

TEST_CASE("Variables and memory accesses are read with their trailing operands", "[spirv]") {
  std::string bytes = assemble(kModule);
  if (GENERATE(false, true)) {
    for (auto four = bytes.begin(); four != bytes.end(); four += 4) std::reverse(four, four + 4);
  }
  const Module module = must(Module::read_bytes(bytes));
  CHECK(module.memory_model() == MemoryModel::Vulkan);
  CHECK(module.name(module.variables().at(0).id) == "counter");
  CHECK(module.variables().at(0).storage_class == StorageClass::Private);
  const auto& operations = module.memory_operations();
  REQUIRE(operations.size() == 3);
  CHECK(operations[0].access.is_empty());
  CHECK(operations[1].access.bits() == 0x33);
  CHECK(operations[1].alignment == 16U);
  CHECK(operations[1].visible_scope == 25U);
  CHECK(operations[2].is_store);
  CHECK(operations[2].available_scope == 25U);
  CHECK_FALSE(operations[2].alignment);
}

TEST_CASE("A module that is cut anywhere, or malformed, is refused", "[spirv]") {
  const std::string bytes = assemble(kModule);
  for (std::size_t size = 0; size < bytes.size(); ++size)
    REQUIRE(refusal(Module::read_bytes(bytes.substr(0, size))).code == "bad-spirv");
  CHECK(contains(
      refusal(Module::read_bytes(assemble("OpMemoryModel Logical GLSL450\n%1 = OpTypeVector %1 2")))
          .message,
      "not a valid type"));
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string damaged = bytes;
    damaged[random() % damaged.size()] = static_cast<char>(random());
    refused += Module::read_bytes(damaged) ? 0 : 1;
  }
  CHECK(refused > 500);
}

}  // namespace
}  // namespace halation::test
