#include "runtime/chain_state.hpp"

#include <algorithm>

#include "loader/programs/border_emulation.hpp"
#include "loader/programs/converter.hpp"
#include "loader/textures.hpp"

namespace halation::runtime {
namespace {

Result<Chain::Compiled> with_images(const Context& context, Chain::Compiled compiled) {
  if (compiled->images.size() == compiled->preset.textures.size()) return compiled;
  auto copy = std::make_shared<CompiledPreset<AnyTarget>>(*compiled);
  loader::TextureStore textures(context.options().load_budget, /*keep_pixels=*/true);
  RETURN_IF_FAILED(textures.read(compiled->preset));
  ASSIGN_OR_RETURN(copy->images, textures.decode(context, compiled->preset));
  return Chain::Compiled(std::move(copy));
}

Result<> check_texture_sizes(const CompiledPreset<AnyTarget>& compiled, std::uint32_t largest) {
  for (std::size_t i = 0; i < compiled.images.size(); ++i) {
    const Size size = compiled.images[i]->size;
    if (std::max(size.width, size.height) <= largest) continue;
    return in_file(compiled.preset.textures[i].path,
                   error(Code::Limit, "the texture is {}x{}; the device's limit is {} a side",
                         size.width, size.height, largest));
  }
  return {};
}

}  // namespace

std::optional<BorderEmulation> border_emulation_for(const DeviceTraits& device,
                                                    const ChainOptions& options) {
  if (!device.no_border_clamp) return std::nullopt;
  return BorderEmulation{options.smooth, options.no_mipmaps};
}

Result<std::unique_ptr<ChainState>> ChainState::create(
    const Context& context, Chain::Compiled compiled, std::shared_ptr<Device> device,
    const ChainOptions& options, std::shared_ptr<ParameterStore> shared_values,
    std::shared_ptr<loader::TextureStore> textures) {
  return catching([&]() -> Result<std::unique_ptr<ChainState>> {
    if (!compiled || compiled->passes.empty() ||
        compiled->passes.size() != compiled->preset.passes.size()) {
      return error(Code::BadArgument, "a chain needs a compiled preset");
    }
    RETURN_IF_FAILED(device->check_runnable(compiled->target));
    ASSIGN_OR_RETURN(compiled, with_images(context, std::move(compiled)));
    ASSIGN_OR_RETURN(
        compiled, loader::with_border_emulation(context, std::move(compiled),
                                                border_emulation_for(device->traits(), options)));
    RETURN_IF_FAILED(check_texture_sizes(*compiled, device->traits().largest_side));
    auto state = std::make_unique<ChainState>(context, compiled, std::move(device), options,
                                              std::move(textures));
    state->values = shared_values ? shared_values : std::make_shared<ParameterStore>(compiled);
    RETURN_IF_FAILED(state->baker.start());
    return state;
  });
}

ChainState::ChainState(Context given_context, const Chain::Compiled& compiled,
                       std::shared_ptr<Device> given_device, const ChainOptions& options,
                       std::shared_ptr<loader::TextureStore> textures)
    : context(std::move(given_context)),
      device(std::move(given_device)),
      images(device->backend() != nullptr ? std::make_shared<ImageTable>(*device->backend())
                                          : nullptr),
      planner(compiled, device->traits(), options),
      settings(planner.compiled()),
      baker(context, planner, settings, *device, images.get(), std::move(textures)),
      active_passes(settings.active_passes) {}

// Other threads may set values at any time, so each frame works from a copy.
void ChainState::read_settings() {
  for (std::size_t i = 0; i < settings.values.size(); ++i) settings.values[i] = (*values)[i];
  settings.active_passes = active_passes;
  settings.is_menu_open = is_menu_open;
}

Result<> ChainState::prepare(Wait wait) {
  read_settings();
  return catching([&] { return baker.prepare(wait); });
}

Result<> ChainState::load_converter() {
  const CompiledPreset<AnyTarget>& compiled = planner.compiled();
  auto converter = loader::compile_converter(context, compiled.target);
  if (!converter) return in_file(compiled.preset.path, converter.error());
  planner.use_converter(*std::move(converter));
  return {};
}

Result<ChainState::PlannedFrame> ChainState::plan_with_bake(const Frame& frame) {
  read_settings();
  if (planner.lacks_converter(frame, settings)) RETURN_IF_FAILED(load_converter());
  // The first reduced frame loads the box filter for any factor, so that no later size waits. A
  // build without the compiler still draws, with the rougher average.
  if (planner.lacks_box_filter(frame) && !std::exchange(has_sought_box_filter_, true))
    static_cast<void>(load_converter());
  ASSIGN_OR_RETURN(const Bake* bake, baker.bake_for(frame));
  planner.use(bake->passes, bake->optimized);
  const Result<FramePlan*> plan = planner.plan(frame, baker.settings_for(*bake));
  if (plan) return PlannedFrame{*plan, bake};
  // The memory budget may have no room for tables.
  if (!bake->optimized || plan.error().code != Code::Limit) return plan.error();
  baker.stop_optimizing();
  return plan_with_bake(frame);
}

Result<FramePlan*> ChainState::plan(const Frame& frame) {
  if (images)
    return error(Code::BadArgument, "only a custom chain returns a plan; call draw instead");
  return catching([&]() -> Result<FramePlan*> {
    ASSIGN_OR_RETURN(const PlannedFrame planned, plan_with_bake(frame));
    return planned.plan;
  });
}

Result<bool> ChainState::draw(const Frame& frame, const HostTargets& targets) {
  if (!images)
    return error(Code::BadArgument, "a custom chain cannot draw; ask for its plan instead");
  const auto timed_programs = static_cast<std::uint32_t>(
      planner.setup().options.inspect_passes ? planner.compiled().passes.size() : 0);
  bool is_planned = false;
  auto drawn = catching([&]() -> Result<bool> {
    RETURN_IF_FAILED(device->backend()->accept_targets(frame, targets));
    // The optimiser relies on where the input's texels are.
    if (device->backend()->may_stretch_input()) baker.stop_optimizing();
    ASSIGN_OR_RETURN(const PlannedFrame planned, plan_with_bake(frame));
    is_planned = true;
    if (planned.plan->steps.empty()) return false;
    const Labels* labels = device->backend()->takes_labels() ? &planner.labels() : nullptr;
    RETURN_IF_FAILED(device->draw({*planned.plan, *planned.bake->pipelines, images, timed_programs,
                                   baker.hides_wait(), baker.sets_to_warm_up(), labels}));
    return true;
  });
  if (drawn) return drawn;
  planner.forget_input();
  if (is_planned || is_system_fault(drawn.error())) planner.forget_images();
  // Each retry has no optimised draws, or one more pass unbaked, so they come to an end.
  return is_planned && baker.recover_from(drawn.error()) ? draw(frame, targets) : drawn;
}

}  // namespace halation::runtime
