// The public functions of an offscreen player.
#include "runtime/offscreen/offscreen.hpp"
#include "runtime/player/player_state.hpp"

namespace halation {

Result<> Player::attach(const OffscreenDevice& device) {
  return catching([&]() -> Result<> {
    RETURN_IF_FAILED(state_->check_detached());
    ASSIGN_OR_RETURN(auto offscreen, runtime::Offscreen::open(device));
    RETURN_IF_FAILED(runtime::result_on(*offscreen, [&] {
      return catching([&] { return attach_with(offscreen->create_backend()); });
    }));
    state_->offscreen = std::move(offscreen);
    return {};
  });
}

Result<> Player::draw(const Frame& frame, const PixelTargets& targets) {
  return state_->with_screen([&](runtime::Screen& screen) -> Result<> {
    if (!state_->offscreen)
      return error(Code::BadArgument, "only an offscreen player draws pixels");
    return static_cast<runtime::Offscreen&>(*state_->offscreen).draw(screen, frame, targets);
  });
}

}  // namespace halation
