#include "tests/support/borders.hpp"

#include "tests/support/hlsl_round_trip.hpp"

namespace halation::test {

Compiled without_border_clamp(const Context& context, Compiled compiled, ChainOptions options) {
  return must(Chain::create(context, share(std::move(compiled)),
                            DeviceTraits{.no_border_clamp = true}, options))
      .compiled();
}

Image draw_clamped_to_edge(TestStage& stage, Compiled compiled, Size input) {
  for (Pass& pass : compiled.preset.passes) {
    if (pass.settings.wrap == Wrap::ClampToBorder) pass.settings.wrap = Wrap::ClampToEdge;
  }
  for (Texture& texture : compiled.preset.textures) {
    if (texture.wrap == Wrap::ClampToBorder) texture.wrap = Wrap::ClampToEdge;
  }
  if (stage.host() == Host::Hlsl) compiled = hlsl_to_spirv(std::move(compiled));
  stage.chain =
      must(stage.gpu->create_chain(uncached_context(), std::move(compiled), stage.chain_options));
  stage.draw(gradient(input));
  return stage.picture();
}

}  // namespace halation::test
