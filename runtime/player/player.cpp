#include "halation/player.hpp"

#include "runtime/player/saving.hpp"
#include "runtime/player/screen.hpp"
#include "targets/languages.hpp"

namespace halation {

using runtime::LoadTracker;
using runtime::Wait;

struct Player::State {
  State(const Context& given, const PlayerOptions& options)
      : context(given), chain_options(options.chain), selection(given, options) {
    chain_options.auto_bake = !options.no_baking;
  }

  Result<> attach(Result<std::shared_ptr<runtime::Device>> opened) {
    return catching([&]() -> Result<> {
      if (screen)
        return error(Code::BadArgument, "the player has a device; detach or abandon that first");
      ASSIGN_OR_RETURN(const auto device, std::move(opened));
      device->wake = selection.wake;
      auto made = std::make_unique<runtime::Screen>(context, selection, device, chain_options);
      selection.change_loads(&LoadTracker::use_device, device->runnable_targets());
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

  Result<loader::SavedPreset> save(const std::string& path, SaveForm form, loader::SaveTo where) {
    return catching([&] { return runtime::save(context, selection, path, form, where); });
  }

  Context context;
  ChainOptions chain_options;
  runtime::Selection selection;
  std::unique_ptr<runtime::Screen> screen;
};

Player::Player(const Context& context, const PlayerOptions& options)
    : state_(std::make_unique<State>(context, options)) {}
Player::Player(Player&& other) noexcept = default;
Player& Player::operator=(Player&& other) noexcept = default;
Player::~Player() = default;

Result<> Player::attach_with(runtime::NewBackend backend) {
  return state_->attach(runtime::Device::open(state_->context, std::move(backend)));
}

Result<> Player::attach(const DeviceTraits& device, AnyTarget target) {
  RETURN_IF_FAILED(targets::check_target(target));
  return state_->attach(runtime::Device::open(state_->context, device, target));
}

void Player::detach() {
  state_->screen.reset();
  state_->selection.gpu_time = 0;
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

Result<> Player::draw_to(const Frame& frame, const runtime::HostTargets& targets) {
  RETURN_IF_FAILED(
      state_->with_screen([&](runtime::Screen& screen) { return screen.draw(frame, &targets); }));
  return {};
}

Result<const FramePlan*> Player::plan(const Frame& frame) {
  return state_->with_screen([&](runtime::Screen& screen) { return screen.draw(frame, nullptr); });
}

void Player::load(const std::string& path, const OpenOptions& options) {
  state_->selection.change_loads(&LoadTracker::load,
                                 runtime::preset_in_file(state_->context, path, options));
}

void Player::load(Preset preset) {
  state_->selection.change_loads(&LoadTracker::load, runtime::preset_in_memory(std::move(preset)));
}

void Player::cancel() { state_->selection.change_loads(&LoadTracker::cancel); }
void Player::unload() { state_->selection.change_loads(&LoadTracker::unload); }
PlayerStatus Player::status() const { return state_->selection.status(); }

std::optional<double> Player::gpu_time() const {
  state_->selection.wants_gpu_time = true;
  const double time = state_->selection.gpu_time;
  return time > 0 ? std::optional(time) : std::nullopt;
}

Result<> Player::set_parameter(std::string_view name, float value) {
  return state_->selection.set_parameter(name, value);
}

Result<float> Player::parameter(std::string_view name) const {
  return state_->selection.parameter(name);
}

void Player::reset_parameters() { state_->selection.reset_parameters(); }

void Player::set_menu_open(bool is_open) {
  runtime::Selection& selection = state_->selection;
  const bool was_open = selection.is_menu_open.exchange(is_open);
  if (is_open && !was_open && selection.wake) selection.wake();
}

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
