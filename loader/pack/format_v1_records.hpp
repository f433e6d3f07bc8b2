// The records of pack format 1. They are frozen: no member may be added, removed or moved. They
// share no struct with the rest of the library, so that it can change without changing a pack.
#pragma once

#include <stdexcept>

#include "core/bytes.hpp"
#include "halation/program.hpp"

namespace halation::loader::format_v1::records {

/// Stores a value of `Enum` as a byte, with the number that halation.h gives it. The format allows
/// only the values up to `kLast`, even if `Enum` gains more.
template <class Enum, std::uint8_t kLast>
struct EnumByte {
  EnumByte() = default;
  EnumByte(Enum value) : number(static_cast<std::uint8_t>(value)) {
    if (number > kLast) throw std::invalid_argument("pack format 1 has no number for a setting");
  }
  operator Enum() const { return static_cast<Enum>(number); }

  friend void fields(ByteWriter& writer, const EnumByte& self) { writer(self.number); }
  friend void fields(ByteReader& reader, EnumByte& self) { reader.enumeration(self.number, kLast); }

  std::uint8_t number = 0;
};

using FilterByte = EnumByte<Filter, 2>;
using FormatByte = EnumByte<Format, 30>;
using LanguageByte = EnumByte<Language, 4>;
using SampleTypeByte = EnumByte<SampleType, 2>;
using ScaleTypeByte = EnumByte<ScaleType, 3>;
using UniformTypeByte = EnumByte<UniformType, 5>;
using WrapByte = EnumByte<Wrap, 3>;

struct Entry {
  std::string name{};
  std::uint32_t blob{};
};

void fields(auto& archive, MaybeConst<Entry> auto& self) { archive(self.name, self.blob); }

struct Scale {
  ScaleTypeByte type{};
  float value{};
};

void fields(auto& archive, MaybeConst<Scale> auto& self) { archive(self.type, self.value); }

struct Pass {
  std::string path{};
  std::string name{};
  std::string alias{};
  FormatByte format{};
  FilterByte filter{};
  WrapByte wrap{};
  bool scaled{};
  Scale x{};
  Scale y{};
  bool srgb{};
  bool floating{};
  bool rgb10{};
  bool mipmap_input{};
  std::uint32_t frame_count_mod{};
};

void fields(auto& archive, MaybeConst<Pass> auto& self) {
  archive(self.path, self.name, self.alias, self.format, self.filter, self.wrap, self.scaled,
          self.x, self.y, self.srgb, self.floating, self.rgb10, self.mipmap_input,
          self.frame_count_mod);
}

struct Texture {
  std::string name{};
  std::string path{};
  bool linear{};
  bool mipmap{};
  WrapByte wrap{};
};

void fields(auto& archive, MaybeConst<Texture> auto& self) {
  archive(self.name, self.path, self.linear, self.mipmap, self.wrap);
}

struct Parameter {
  std::string name{};
  std::string label{};
  float value{};
  float initial{};
  float minimum{};
  float maximum{};
  float step{};
};

void fields(auto& archive, MaybeConst<Parameter> auto& self) {
  archive(self.name, self.label, self.value, self.initial, self.minimum, self.maximum, self.step);
}

struct Target {
  LanguageByte language{};
  std::int32_t version{};
  std::vector<std::uint32_t> programs{};
};

void fields(auto& archive, MaybeConst<Target> auto& self) {
  archive(self.language, self.version, self.programs);
}

struct Preset {
  std::vector<Pass> passes{};
  std::vector<Texture> textures{};
  std::vector<Parameter> parameters{};
  std::vector<std::string> baked{};
  std::vector<std::uint32_t> texture_files{};
  std::vector<Target> targets{};
};

void fields(auto& archive, MaybeConst<Preset> auto& self) {
  archive(self.passes, self.textures, self.parameters, self.baked, self.texture_files,
          self.targets);
}

struct Uniform {
  std::string name{};
  bool is_own_parameter{};
  UniformTypeByte type{};
};

void fields(auto& archive, MaybeConst<Uniform> auto& self) {
  archive(self.name, self.is_own_parameter, self.type);
}

struct Member {
  std::string name{};
  std::uint32_t offset{};
  UniformTypeByte type{};
};

void fields(auto& archive, MaybeConst<Member> auto& self) {
  archive(self.name, self.offset, self.type);
}

struct Buffer {
  bool is_push_constants{};
  std::string code_name{};
  std::uint32_t slot{};
  std::uint32_t size{};
  std::vector<Member> members{};
};

void fields(auto& archive, MaybeConst<Buffer> auto& self) {
  archive(self.is_push_constants, self.code_name, self.slot, self.size, self.members);
}

struct Binding {
  std::string name{};
  std::string code_name{};
  std::uint32_t slot{};
  std::uint32_t sampler_slot{};
  SampleTypeByte sample_type{};
};

void fields(auto& archive, MaybeConst<Binding> auto& self) {
  archive(self.name, self.code_name, self.slot, self.sampler_slot, self.sample_type);
}

struct Input {
  std::string code_name{};
  std::uint32_t location{};
};

void fields(auto& archive, MaybeConst<Input> auto& self) { archive(self.code_name, self.location); }

struct Stage {
  std::string code{};
  std::string entry_point{};
  std::optional<Buffer> uniforms{};
  std::optional<Buffer> push_constants{};
  std::vector<Binding> textures{};
  std::vector<Input> inputs{};
};

void fields(auto& archive, MaybeConst<Stage> auto& self) {
  archive(self.code, self.entry_point, self.uniforms, self.push_constants, self.textures,
          self.inputs);
}

struct WithMipmaps {
  std::vector<std::string> samplers{};
  std::string fragment_code{};
};

void fields(auto& archive, MaybeConst<WithMipmaps> auto& self) {
  archive(self.samplers, self.fragment_code);
}

struct Program {
  std::vector<Uniform> uniforms{};
  std::vector<std::string> samplers{};
  bool has_both_inputs{};
  Stage vertex{};
  Stage fragment{};
  std::optional<WithMipmaps> with_mipmaps{};
};

void fields(auto& archive, MaybeConst<Program> auto& self) {
  archive(self.uniforms, self.samplers, self.has_both_inputs, self.vertex, self.fragment,
          self.with_mipmaps);
}

}  // namespace halation::loader::format_v1::records
