#include "halation/player.hpp"

#include "runtime/d3d11/backend.hpp"
#include "runtime/d3d12/backend.hpp"
#include "runtime/player/saving.hpp"
#include "runtime/player/screen.hpp"
#include "targets/languages.hpp"

namespace halation {

using runtime::Wait;

namespace {

// A host may release its Direct3D device once it has attached it, and a player has no chain until
// its first load or frame. A backend that is never started holds the reference meanwhile.
Result<std::unique_ptr<runtime::Backend>> hold_device(const Context& context,
                                                      const runtime::HostDevice& device) {
  const loader::Services& services = loader::Services::of(context);
  if (const auto* host = std::get_if<D3D11Device>(&device))
    return runtime::d3d11::create_backend(services, *host);
  if (const auto* host = std::get_if<D3D12Device>(&device))
    return runtime::d3d12::create_backend(services, *host);
  return {};
}

}  // namespace

struct Player::State {
  State(const Context& given, const PlayerOptions& options)
      : context(given), chain_options(options.chain), selection(given, !options.no_reload) {
    chain_options.auto_bake = !options.no_baking;
  }

  // The first of `targets` is the one to compile for, unless a cache or a pack has another.
  Result<> attach(runtime::HostDevice device, std::vector<AnyTarget> targets) {
    return catching([&]() -> Result<> {
      if (screen)
        return error(Code::BadArgument, "the player has a device; detach or abandon that first");
      RETURN_IF_FAILED(runtime::check_device(context, device));
      ASSIGN_OR_RETURN(auto held, hold_device(context, device));
      auto made = std::make_unique<runtime::Screen>(context, selection, std::move(device),
                                                    targets.front(), chain_options);
      selection.use_device(std::move(targets));
      device_reference = std::move(held);
      screen = std::move(made);
      return {};
    });
  }

  template <class Body>
  auto with_screen(Body body) {
    return catching([&]() -> decltype(body(*screen)) {
      if (!screen) return error(Code::BadArgument, "the player has no device; attach one first");
      return body(*screen);
    });
  }

  Result<> draw(const Frame& frame, const runtime::HostTargets& targets) {
    RETURN_IF_FAILED(
        with_screen([&](runtime::Screen& each) { return each.draw(frame, &targets); }));
    return {};
  }

  Result<loader::SavedPreset> save(const std::string& path, SaveForm form, loader::SaveTo where) {
    return catching([&] { return runtime::save(context, selection, path, form, where); });
  }

  Context context;
  ChainOptions chain_options;
  runtime::Selection selection;
  std::unique_ptr<runtime::Backend> device_reference;
  std::unique_ptr<runtime::Screen> screen;
};

Player::Player(const Context& context, const PlayerOptions& options)
    : state_(std::make_unique<State>(context, options)) {}
Player::Player(Player&& other) noexcept = default;
Player& Player::operator=(Player&& other) noexcept = default;
Player::~Player() = default;

Result<> Player::attach(const VulkanDevice& device) { return state_->attach(device, {Spirv{}}); }

Result<> Player::attach(const GlDevice& device) {
  ASSIGN_OR_RETURN(std::vector<AnyTarget> targets, gl_runnable_targets(device));
  ASSIGN_OR_RETURN(const AnyTarget best, gl_target(device));
  std::ranges::stable_partition(targets, [&](AnyTarget each) { return each == best; });
  return state_->attach(device, std::move(targets));
}

Result<> Player::attach(const D3D11Device& device) {
  ASSIGN_OR_RETURN(std::vector<AnyTarget> targets, runtime::d3d11::runnable_targets(device));
  return state_->attach(device, std::move(targets));
}

Result<> Player::attach(const D3D12Device& device) {
  ASSIGN_OR_RETURN(std::vector<AnyTarget> targets, runtime::d3d12::runnable_targets(device));
  return state_->attach(device, std::move(targets));
}

Result<> Player::attach(const DeviceTraits& device, AnyTarget target) {
  RETURN_IF_FAILED(targets::check_target(target));
  return state_->attach(device, {target});
}

void Player::detach() {
  state_->screen.reset();
  state_->device_reference.reset();
}

void Player::abandon() {
  if (state_->screen) state_->screen->abandon();
  detach();
}

Result<> Player::update() {
  return state_->with_screen([](runtime::Screen& screen) {
    screen.prepare(Wait::Never);
    return Result<>();
  });
}

Result<> Player::wait() {
  return state_->with_screen([&](runtime::Screen& screen) -> Result<> {
    for (;;) {
      screen.prepare(Wait::UntilReady);
      const PlayerStatus now = status();
      if (!now.is_loading) return now.error ? Result<>(*now.error) : Result<>();
    }
  });
}

Result<> Player::draw(const Frame& frame, const VulkanTargets& targets) {
  return state_->draw(frame, targets);
}

Result<> Player::draw(const Frame& frame, const GlTargets& targets) {
  return state_->draw(frame, targets);
}

Result<> Player::draw(const Frame& frame, const D3D11Targets& targets) {
  return state_->draw(frame, targets);
}

Result<> Player::draw(const Frame& frame, const D3D12Targets& targets) {
  return state_->draw(frame, targets);
}

Result<const FramePlan*> Player::plan(const Frame& frame) {
  return state_->with_screen([&](runtime::Screen& screen) { return screen.draw(frame, nullptr); });
}

void Player::load(const std::string& path, const OpenOptions& options) {
  // A reload must find the same file, even if the working folder has changed by then.
  const std::string whole_path = state_->context.options().files->absolute(path);
  state_->selection.load({std::make_shared<runtime::LoadRequest>(whole_path, options)});
}

void Player::load(Preset preset) {
  const auto request = std::make_shared<runtime::LoadRequest>();
  state_->selection.load({request, request->adopt(std::move(preset))});
}

void Player::cancel() { state_->selection.cancel(); }
void Player::unload() { state_->selection.unload(); }
PlayerStatus Player::status() const { return state_->selection.status(); }

Result<> Player::set_parameter(std::string_view name, float value) {
  return state_->selection.set_parameter(name, value);
}

Result<float> Player::parameter(std::string_view name) const {
  return state_->selection.parameter(name);
}

void Player::reset_parameters() { state_->selection.reset_parameters(); }
void Player::set_menu_open(bool is_open) { state_->selection.set_menu_open(is_open); }
std::vector<MenuEntry> Player::menu() const { return state_->selection.menu(); }
Result<Preset> Player::preset() const { return state_->selection.preset(); }

Result<SaveForm> Player::save(const std::string& path, SaveForm form) const {
  ASSIGN_OR_RETURN(const auto saved, state_->save(path, form, loader::SaveTo::Disk));
  return saved.form;
}

Result<std::string> Player::save_text(const std::string& path, SaveForm form) const {
  ASSIGN_OR_RETURN(auto saved, state_->save(path, form, loader::SaveTo::Text));
  return std::move(saved.text);
}

}  // namespace halation
