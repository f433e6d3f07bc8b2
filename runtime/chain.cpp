#include "halation/chain.hpp"

#include <algorithm>

#include "loader/parameters.hpp"
#include "loader/textures.hpp"
#include "runtime/gl/backend.hpp"
#include "runtime/plan/planner.hpp"
#include "runtime/vulkan/backend.hpp"

namespace halation {

namespace {

using runtime::Backend;

Result<Chain::Compiled> with_images(const Context& context, Chain::Compiled compiled) {
  if (compiled->images.size() == compiled->preset.textures.size()) return compiled;
  auto copy = std::make_shared<CompiledPreset<AnyTarget>>(*compiled);
  ASSIGN_OR_RETURN(copy->images, loader::decode_textures(context, compiled->preset));
  return Chain::Compiled(std::move(copy));
}

}  // namespace

struct Chain::State {
  State(Compiled compiled, DeviceTraits device, ChainOptions options)
      : planner(std::move(compiled), std::move(device), options) {
    const std::vector<Parameter>& parameters = planner.compiled().preset.parameters;
    for (std::size_t i = 0; i < parameters.size(); ++i)
      parameter_indices.emplace(parameters[i].name, i);
  }

  static Result<Chain> create(const Context& context, Compiled compiled, const DeviceTraits& device,
                              const ChainOptions& options, std::unique_ptr<Backend> backend) {
    if (!compiled || compiled->passes.empty() ||
        compiled->passes.size() != compiled->preset.passes.size()) {
      return error(Code::BadArgument, "a chain needs a compiled preset");
    }
    ASSIGN_OR_RETURN(compiled, with_images(context, std::move(compiled)));
    for (std::size_t i = 0; i < compiled->images.size(); ++i) {
      const Size size = compiled->images[i]->size;
      if (std::max(size.width, size.height) <= device.largest_side) continue;
      return in_file(compiled->preset.textures[i].path,
                     error(Code::Limit, "the texture is {}x{}; the device's limit is {} a side",
                           size.width, size.height, device.largest_side));
    }
    auto state = std::make_unique<State>(std::move(compiled), device, options);
    state->backend = std::move(backend);
    if (state->backend) {
      state->description = state->planner.describe();
      RETURN_IF_FAILED(state->backend->start(state->description));
    }
    return Chain(std::move(state));
  }

  template <class CreateBackend, class Device>
  static Result<Chain> create_drawing(const Context& context, Compiled compiled,
                                      const ChainOptions& options, CreateBackend create_backend,
                                      const Device& device) {
    return catching([&]() -> Result<Chain> {
      ASSIGN_OR_RETURN(auto made, create_backend(loader::Services::of(context), device));
      const DeviceTraits traits = made->traits();
      return create(context, std::move(compiled), traits, options, std::move(made));
    });
  }

  Result<std::size_t> find_parameter(std::string_view name) const {
    const auto found = parameter_indices.find(name);
    if (found != parameter_indices.end()) return found->second;
    return loader::unknown_parameter(planner.compiled().preset, name);
  }

  Result<> prepare(bool wait) {
    return catching([&]() -> Result<> {
      ASSIGN_OR_RETURN(is_prepared, backend ? backend->prepare(wait) : Result(true));
      return {};
    });
  }

  Result<> draw(const Frame& frame, const runtime::HostTargets& targets) {
    if (!backend) return runtime::wrong_api();
    RETURN_IF_FAILED(backend->check_targets(targets));
    bool is_planned = false;
    auto drawn = catching([&]() -> Result<> {
      ASSIGN_OR_RETURN(const FramePlan* plan, planner.plan(frame));
      is_planned = true;
      return plan->steps.empty() ? Result<>() : backend->draw(*plan, targets);
    });
    if (!drawn && (is_planned || is_system_fault(drawn.error()))) planner.forget_images();
    return drawn;
  }

  runtime::Planner planner;
  runtime::ChainDescription description;
  std::unique_ptr<Backend> backend;  // Null if the host carries out the plan.
  bool is_prepared = false;
  std::unordered_map<std::string_view, std::size_t> parameter_indices;
};

Result<Chain> Chain::create(const Context& context, Compiled compiled, const VulkanDevice& device,
                            const ChainOptions& options) {
  return State::create_drawing(context, std::move(compiled), options,
                               runtime::vulkan::create_backend, device);
}

Result<Chain> Chain::create(const Context& context, Compiled compiled, const GlDevice& device,
                            const ChainOptions& options) {
  return State::create_drawing(context, std::move(compiled), options, runtime::gl::create_backend,
                               device);
}

Result<Chain> Chain::create(const Context& context, Compiled compiled, const DeviceTraits& device,
                            const ChainOptions& options) {
  if (device.uniform_alignment > 4096)
    return error(Code::BadArgument, "the uniform alignment may be at most 4096");
  return catching(
      [&] { return State::create(context, std::move(compiled), device, options, nullptr); });
}

Chain::Chain(std::unique_ptr<State> state) : state_(std::move(state)) {}
Chain::Chain(Chain&& other) noexcept = default;
Chain& Chain::operator=(Chain&& other) noexcept = default;
Chain::~Chain() = default;

Result<> Chain::prepare() { return state_->prepare(false); }

Result<> Chain::prepare_all() {
  while (!is_ready()) RETURN_IF_FAILED(state_->prepare(true));
  return {};
}

bool Chain::is_ready() const { return !state_->backend || state_->is_prepared; }

Result<> Chain::draw(const Frame& frame, const VulkanTargets& targets) {
  return state_->draw(frame, targets);
}

Result<> Chain::draw(const Frame& frame, const GlTargets& targets) {
  return state_->draw(frame, targets);
}

Result<const FramePlan*> Chain::plan(const Frame& frame) {
  if (state_->backend)
    return error(Code::BadArgument, "a chain that draws by itself keeps its plans to itself");
  return catching([&] { return state_->planner.plan(frame); });
}

Result<> Chain::continue_from(Chain& other) {
  const Preset& ours = compiled().preset;
  const Preset& theirs = other.compiled().preset;
  if (&other == this || ours.passes.size() != theirs.passes.size() ||
      ours.textures.size() != theirs.textures.size() ||
      !state_->backend != !other.state_->backend) {
    return error(Code::BadArgument,
                 "a chain can continue only from another with the same passes and textures, on the "
                 "same device");
  }
  if (state_->backend) RETURN_IF_FAILED(state_->backend->swap_targets(*other.state_->backend));
  state_->planner.continue_from(other.state_->planner);
  return {};
}

Result<> Chain::set_parameter(std::string_view name, float value) {
  ASSIGN_OR_RETURN(const std::size_t index, state_->find_parameter(name));
  RETURN_IF_FAILED(loader::check_parameter_value(name, value));
  if (compiled().baked[index] && value != state_->planner.parameters[index]) {
    return error(
        Code::BakedParameter,
        "'{}' is baked into the code; compile with it among the live parameters to change it",
        name);
  }
  state_->planner.parameters[index] = value;
  return {};
}

Result<float> Chain::parameter(std::string_view name) const {
  ASSIGN_OR_RETURN(const std::size_t index, state_->find_parameter(name));
  return state_->planner.parameters[index].load();
}

void Chain::set_active_passes(std::uint32_t count) {
  state_->planner.active_passes =
      std::min(count, static_cast<std::uint32_t>(compiled().passes.size()));
}

std::uint32_t Chain::active_passes() const { return state_->planner.active_passes; }

std::vector<double> Chain::pass_times() {
  return state_->backend ? state_->backend->pass_times() : std::vector<double>{};
}

const CompiledPreset<AnyTarget>& Chain::compiled() const { return state_->planner.compiled(); }

}  // namespace halation
