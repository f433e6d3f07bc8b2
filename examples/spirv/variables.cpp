// variables MODULE.spv: lists a module's variables, and counts its loads and stores.
#include <algorithm>
#include <fstream>
#include <halation/spirv.hpp>
#include <iostream>
#include <sstream>

namespace spirv = halation::spirv;

int main(int count, char** words) {
  const std::ifstream file(count == 2 ? words[1] : "", std::ios::binary);
  if (!file) {
    std::cerr << "usage: variables MODULE.spv\n";
    return 2;
  }
  std::ostringstream bytes;
  bytes << file.rdbuf();
  const auto module = spirv::Module::read_bytes(bytes.str());
  if (!module) {
    std::cerr << to_string(module.error());
    return 1;
  }

  std::cout << "Memory model " << module->memory_model() << '\n';
  for (const spirv::Variable& variable : module->variables()) {
    if (variable.storage_class == spirv::StorageClass::Function) continue;
    std::cout << variable.storage_class << ' ' << module->types().describe(variable.type) << ' '
              << module->name(variable.id);
    if (const auto binding = module->decoration(variable.id, spirv::Decoration::Binding))
      std::cout << " at binding " << *binding;
    std::cout << '\n';
  }
  const auto& operations = module->memory_operations();
  const auto is_volatile = [](const spirv::MemoryOperation& operation) {
    return operation.access.contains(spirv::MemoryAccess::Volatile);
  };
  std::cout << operations.size() << " loads and stores, "
            << std::ranges::count_if(operations, is_volatile) << " of them volatile\n";
}
