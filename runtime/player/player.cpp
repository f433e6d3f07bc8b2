#include "halation/player.hpp"

#include "runtime/player/player_state.hpp"
#include "runtime/player/saving.hpp"
#include "targets/languages.hpp"

namespace halation {

using runtime::LoadTracker;
using runtime::Wait;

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

void Player::detach() { state_->detach(); }

void Player::abandon() {
  // Only the player knows its own device, so only the player can free it.
  if (state_->screen && !state_->offscreen) state_->screen->abandon();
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
  if (state_->offscreen) return error(Code::BadArgument, "an offscreen player draws only pixels");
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

void Player::screenshot(const std::string& path, std::function<void(const Result<Image>&)> done) {
  state_->screenshots.request(path, std::move(done));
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
  ASSIGN_OR_RETURN(const auto saved, catching([&] {
                     return runtime::save(state_->context, state_->selection, path, form,
                                          loader::SaveTo::Disk);
                   }));
  return saved.form;
}

Result<std::string> Player::save_text(const std::string& path, SaveForm form) const {
  ASSIGN_OR_RETURN(auto saved, catching([&] {
                     return runtime::save(state_->context, state_->selection, path, form,
                                          loader::SaveTo::Text);
                   }));
  return std::move(saved.text);
}

}  // namespace halation
