// What a Player holds. player.cpp and the offscreen player's functions share it.
#pragma once

#include "runtime/player/own_device.hpp"
#include "runtime/player/screen.hpp"

namespace halation {

struct Player::State {
  State(const Context& given, const PlayerOptions& options)
      : context(given),
        chain_options(options.chain),
        selection(given, options),
        screenshots(given) {
    chain_options.auto_bake = !options.no_baking;
  }
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() { detach(); }

  Result<> check_detached() const {
    if (!screen) return {};
    return error(Code::BadArgument, "the player has a device; detach or abandon that first");
  }

  Result<> attach(Result<std::shared_ptr<runtime::Device>> opened) {
    return catching([&]() -> Result<> {
      RETURN_IF_FAILED(check_detached());
      ASSIGN_OR_RETURN(const auto device, std::move(opened));
      device->wake = selection.wake;
      auto made =
          std::make_unique<runtime::Screen>(context, selection, screenshots, device, chain_options);
      selection.change_loads(&runtime::LoadTracker::use_device, device->runnable_targets());
      screen = std::move(made);
      return {};
    });
  }

  void detach() {
    if (offscreen) {
      offscreen->run([this] {
        offscreen->wait_for_gpu();
        screen.reset();
      });
    }
    screen.reset();
    offscreen.reset();
    selection.gpu_time = 0;
  }

  /// Calls `body` with the Screen, on the thread that its device needs.
  template <class Body>
  auto with_screen(Body body) {
    using Outcome = decltype(body(*screen));
    const auto guarded = [&] {
      return catching([&]() -> Outcome {
        if (!screen) return error(Code::BadArgument, "the player has no device; attach one first");
        return body(*screen);
      });
    };
    return offscreen ? runtime::result_on(*offscreen, guarded) : guarded();
  }

  Context context;
  ChainOptions chain_options;
  runtime::Selection selection;
  runtime::Screenshots screenshots;
  std::unique_ptr<runtime::OwnDevice> offscreen;
  std::unique_ptr<runtime::Screen> screen;
};

}  // namespace halation
