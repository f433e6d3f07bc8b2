#include <algorithm>
#include <cstring>

#include "core/errors.hpp"
#include "spirv/reader.hpp"

namespace halation::spirv {
namespace {

Word swap_bytes(Word value) {
  return value >> 24 | (value >> 8 & 0xff00) | (value << 8 & 0xff0000) | value << 24;
}

}  // namespace

Result<Module> Module::read(std::span<const Word> words) {
  if (words.size() < kHeaderWords || words[0] != spv::MagicNumber)
    return error(Code::BadSpirv, "this is not a SPIR-V module: its header is missing");
  ModuleReader reader(/*bound=*/words[3]);
  for (std::size_t length = kHeaderWords; length > 0 && length < words.size();) {
    words = words.subspan(length);
    length = reader.read(words);
  }
  return reader.finish();
}

Result<Module> Module::read_bytes(std::string_view bytes) {
  Words words(bytes.size() / sizeof(Word));
  if (!words.empty()) std::memcpy(words.data(), bytes.data(), words.size() * sizeof(Word));
  if (!words.empty() && words[0] == swap_bytes(spv::MagicNumber)) {
    std::ranges::transform(words, words.begin(), swap_bytes);
  }
  auto module = read(words);
  if (module && bytes.size() % sizeof(Word) != 0) {
    return error(Code::BadSpirv, "the module is truncated: it ends inside a word");
  }
  return module;
}

std::string_view Module::name(Id id, Word member) const {
  const auto found = names_.find({id, member});
  return found == names_.end() ? std::string_view() : found->second;
}

std::optional<Word> Module::decoration(Id id, Decoration kind, Word member) const {
  const auto found = decorations_.find({id, member, kind});
  return found == decorations_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace halation::spirv
