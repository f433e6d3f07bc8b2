#include "runtime/baking/optimizing.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "loader/programs/bytecode.hpp"
#include "loader/programs/generated.hpp"
#include "loader/programs/rebake.hpp"
#include "presets/formats.hpp"
#include "reflect/sampling.hpp"
#include "runtime/baking/constants.hpp"
#include "runtime/optimizer/optimizer.hpp"
#include "targets/languages.hpp"

namespace halation::runtime {
namespace {

using optimizer::Decision;

targets::SamplerKey sampler_key_of(const optimizer::EmittedShader& shader,
                                   targets::TargetProfile profile) {
  std::vector<TextureBinding> bindings;
  std::vector<targets::SamplerState> states;
  for (const optimizer::Texture& texture : shader.textures) {
    bindings.push_back({.slot = static_cast<std::uint32_t>(bindings.size()) + 1});
    using Levels = targets::SamplerState::Levels;
    const auto [is_linear, mip, wrap] = texture.sampler;
    const Levels levels = mip == MipFilter::Linear ? Levels::Blended : Levels::Nearest;
    states.push_back({wrap, is_linear, mip == MipFilter::Off ? Levels::One : levels,
                      presets::has_alpha(texture.image.format)});
  }
  return targets::sampler_key(profile, bindings, {}, states);
}

class DrawMaker {
 public:
  DrawMaker(const Context& context, const OptimizeOrder& order,
            const std::atomic<bool>& is_cancelled)
      : context_(context),
        order_(order),
        compiled_(*order.chain.compiled),
        target_(targets::text_of(compiled_.target)),
        is_cancelled_(is_cancelled) {}

  Result<OptimizedDraws> run(const optimizer::Prices& prices) {
    ASSIGN_OR_RETURN(const RenderGraph graph, unbaked_graph());
    const optimizer::Problem problem{graph,
                                     order_.chain.device,
                                     order_.values,
                                     order_.sizes.is_turned,
                                     order_.chain.options.output_alpha != OutputAlpha::Opaque,
                                     prices,
                                     [&] { return is_cancelled_.load(); }};
    Result<std::vector<Decision>> decided = std::vector<Decision>();
    loader::Services::of(context_).scheduler->for_each(
        1, [&](std::size_t /*index*/) { decided = optimizer::optimize(problem); });
    ASSIGN_OR_RETURN(decisions_, std::move(decided));
    OptimizedDraws optimized{order_.sizes};
    for (const Decision& each : decisions_) {
      optimized.draws.push_back({.source_passes = each.source_passes,
                                 .is_table = each.table.has_value(),
                                 .replaces_blit = each.replaces_blit,
                                 .output = each.output,
                                 .explanation = each.explanation,
                                 .old_cost = each.old_cost,
                                 .cost = each.cost});
    }
    RETURN_IF_FAILED(add_baked_programs(optimized.draws));
    RETURN_IF_FAILED(add_new_programs(optimized.draws));
    RETURN_IF_FAILED(check_draws(optimized, order_.chain));
    return optimized;
  }

 private:
  // The optimiser reads the code as its author wrote it, so that it can tell a literal from a
  // value.
  Result<RenderGraph> unbaked_graph() const {
    loader::PassSelection selection{.is_cached = false};
    for (std::uint32_t pass = 0; pass < order_.sizes.active_passes; ++pass)
      selection.passes[pass] = {};
    ASSIGN_OR_RETURN(const auto unbaked, loader::rebake(context_, compiled_.preset, Spirv{}, {},
                                                        selection, &is_cancelled_));
    Passes programs = compiled_.passes;
    for (const auto& [pass, program] : unbaked) {
      ASSIGN_OR_RETURN(programs[pass], program);
    }
    programs.push_back(compiled_.copy);
    return lay_out(order_.chain, std::move(programs), {order_.sizes});
  }

  Result<> add_baked_programs(std::vector<OptimizedDraw>& draws) const {
    ASSIGN_OR_RETURN(const auto by_pass,
                     constants_by_pass(compiled_, {.sizes = order_.sizes}, order_.chain.device));
    loader::PassSelection selection{.border = compiled_.border_emulation};
    for (const Decision& each : decisions_) {
      const std::uint32_t pass = each.source_passes.back();
      if (!each.shader)
        selection.passes[pass] = each.bakes_sizes ? by_pass[pass].sizes : reflect::BakedSizes();
    }
    reflect::BakedValues values;
    for (std::size_t i = 0; i < order_.values.size(); ++i)
      values[compiled_.preset.parameters[i].name] = order_.values[i];
    ASSIGN_OR_RETURN(const auto baked, loader::rebake(context_, compiled_.preset, target_, values,
                                                      selection, &is_cancelled_));
    for (std::size_t i = 0; i < draws.size(); ++i) {
      if (decisions_[i].shader) continue;
      ASSIGN_OR_RETURN(draws[i].program, baked.at(draws[i].source_passes.back()));
      connect_baked(draws[i], decisions_[i].textures);
    }
    return {};
  }

  // The program may still read a texture that has no effect on the channels that are needed.
  void connect_baked(OptimizedDraw& draw, const std::vector<optimizer::Texture>& needed) const {
    const std::uint32_t pass = draw.source_passes.back();
    PassInputs& sources = draw.program.inputs;
    for (TextureSource& source : sources.textures) {
      source = reflect::resolve_source(source, pass);
      const auto texture = std::ranges::find(needed, source, &optimizer::Texture::source);
      draw.inputs.push_back({texture != needed.end() ? texture->sampler : Sampler{}});
      if (texture == needed.end()) source = OptimizedDraw::kNoImage;
    }
    for (auto* block : {&sources.uniforms, &sources.push_constants}) {
      for (UniformSource& source : *block) {
        source.texture = reflect::resolve_source(source.texture, pass);
        if (source.kind != UniformSource::Kind::Parameter) continue;
        draw.values.push_back(order_.values[source.parameter]);
        source.parameter = static_cast<std::uint32_t>(draw.values.size() - 1);
      }
    }
  }

  Result<> add_new_programs(std::vector<OptimizedDraw>& draws) const {
    const targets::TargetProfile profile{target_, !compiled_.border_emulation};
    std::vector<loader::GeneratedShader> shaders;
    for (const Decision& each : decisions_) {
      if (each.shader)
        shaders.push_back({each.shader->modules, sampler_key_of(*each.shader, profile)});
    }
    ASSIGN_OR_RETURN(
        const auto programs,
        loader::compile_generated(context_, compiled_.preset, shaders, target_, is_cancelled_));
    auto program = programs.begin();
    for (std::size_t i = 0; i < draws.size(); ++i) {
      const std::optional<optimizer::EmittedShader>& shader = decisions_[i].shader;
      if (!shader) continue;
      draws[i].program = *program++;
      connect_new(draws[i], *shader);
    }
    return {};
  }

  void connect_new(OptimizedDraw& draw, const optimizer::EmittedShader& shader) const {
    const BindingMap bindings = draw.program.program->bindings();
    PassInputs& sources = draw.program.inputs;
    for (const UniformMember& member : bindings.uniforms.value().members)
      sources.uniforms.push_back(shader.uniforms.at(member.name));
    draw.values = shader.constants;
    for (const TextureBinding& binding : bindings.textures) {
      const optimizer::Texture& texture = shader.textures.at(binding.slot - 1);
      sources.textures.push_back(texture.table ? OptimizedDraw::kNoImage : texture.source);
      OptimizedDraw::Input& input = draw.inputs.emplace_back(OptimizedDraw::Input{texture.sampler});
      if (!texture.table) continue;
      input.table = static_cast<std::uint32_t>(
          std::ranges::find(decisions_, texture.table, &Decision::table) - decisions_.begin());
    }
  }

  const Context& context_;
  const OptimizeOrder& order_;
  const CompiledPreset<AnyTarget>& compiled_;
  AnyTarget target_;
  const std::atomic<bool>& is_cancelled_;
  std::vector<Decision> decisions_;
};

Result<OptimizedDraws> with_bytecode(const Context& context, OptimizedDraws optimized,
                                     AnyTarget target, const std::atomic<bool>& is_cancelled) {
  if (!targets::is_bytecode(target)) return optimized;
  std::vector<const targets::AnyProgram*> sources;
  for (const OptimizedDraw& draw : optimized.draws) sources.push_back(draw.program.program.get());
  auto compiled = loader::compile_bytecode(
      loader::Services::of(context), sources,
      {.target = target, .is_cancelled = [&] { return is_cancelled.load(); }});
  for (std::size_t i = 0; i < compiled.size(); ++i) {
    ASSIGN_OR_RETURN(loader::Bytecode bytecode, std::move(compiled[i]));
    targets::AnyProgram program = *sources[i];
    program.vertex.code = std::move(bytecode.vertex);
    program.fragment.code = std::move(bytecode.fragment);
    optimized.draws[i].program.program =
        std::make_shared<const targets::AnyProgram>(std::move(program));
  }
  return optimized;
}

}  // namespace

Result<OptimizedDraws> make_draws(const Context& context, const OptimizeOrder& order,
                                  const std::atomic<bool>& is_cancelled,
                                  const optimizer::Prices& prices) {
  return DrawMaker(context, order, is_cancelled).run(prices);
}

Result<OptimizedDraws> find_or_make_draws(const Context& context, const OptimizeOrder& order,
                                          const std::atomic<bool>& is_cancelled) {
  const CompiledPreset<AnyTarget>& compiled = *order.chain.compiled;
  cache::Cache& cache = *loader::Services::of(context).cache;
  ASSIGN_OR_RETURN(const Digest key, cache_key_of(order));
  Result<OptimizedDraws> optimized = decode_draws(cache.get(key).value_or(""), order);
  if (!optimized) {
    ASSIGN_OR_RETURN(optimized, make_draws(context, order, is_cancelled));
    if (cache.is_writable()) cache.put(key, encode_draws(*optimized));
  }
  return with_bytecode(context, *std::move(optimized), compiled.target, is_cancelled);
}

}  // namespace halation::runtime
