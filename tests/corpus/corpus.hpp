// The corpus: libretro/slang-shaders, wherever SLANG_SHADERS points.
#pragma once

#include "loader/programs/compiler.hpp"
#include "tests/support/sandbox.hpp"

namespace halation::test {

std::string corpus_folder();

/// Each broken preset, from the corpus's folder, with a part of its error.
std::map<std::string, std::string> broken_presets();

/// Calls `visit` with each preset that is not broken.
void for_each_corpus_preset(const std::function<void(const Preset&)>& visit);

/// Every shader that a preset uses, broken ones too.
std::vector<std::string> corpus_shaders();

/// Returns a finished job for each shader, with a result for each target.
std::vector<loader::ShaderJob> compile_shaders(const std::vector<std::string>& paths,
                                               const std::vector<AnyTarget>& targets,
                                               unsigned jobs = 0, bool whole_source = false,
                                               const targets::SamplerKey& samplers = {},
                                               const reflect::BakedValues& baked = {});

}  // namespace halation::test
