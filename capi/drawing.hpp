// The handles of chains and players, and what the C functions of every graphics API do with them.
#pragma once

#include "capi/drawing_structs.hpp"
#include "capi/plan_view.hpp"
#include "halation/player.hpp"
#include "targets/languages.hpp"

// These two are mutable because the C API marks its thread-safe calls `const`.
struct halation_chain {
  mutable halation::Chain chain;
  halation::capi::PlanView plan;
};

struct halation_player {
  mutable halation::Player player;
  halation::capi::PlanView plan;
};

namespace halation::capi {

/// Calls `body`, and returns its Result, or a success if it returns nothing.
template <class Body, class Drawer>
Result<> result_of(Body& body, Drawer& drawer) {
  if constexpr (std::is_void_v<std::invoke_result_t<Body&, Drawer&>>) {
    std::invoke(body, drawer);
    return {};
  } else {
    return std::invoke(body, drawer);
  }
}

/// Like `guarded`, but checks `chain` for null and passes its Chain to `body`.
template <class Body>
halation_error* with_chain(const halation_chain* chain, Body&& body) {
  return guarded([&]() -> Result<> {
    REQUIRE_GIVEN(chain);
    return result_of(body, chain->chain);
  });
}

template <class Body>
halation_error* with_player(const halation_player* player, Body&& body) {
  return guarded([&]() -> Result<> {
    REQUIRE_GIVEN(player);
    return result_of(body, player->player);
  });
}

template <class ReadDevice>
halation_error* create_chain(const halation_context* context, const halation_compiled* compiled,
                             ReadDevice read, const halation_chain_options* options,
                             halation_chain** out, const std::optional<PlanView>& view = {}) {
  return guarded_create(out, [&]() -> HandleResult<halation_chain> {
    REQUIRE_GIVEN(context);
    REQUIRE_GIVEN(compiled);
    ASSIGN_OR_RETURN(const auto device, read());
    ASSIGN_OR_RETURN(const ChainOptions settings, read_options(options));
    ASSIGN_OR_RETURN(Chain chain,
                     Chain::create(context->context, compiled->value, device, settings));
    return std::make_unique<halation_chain>(
        halation_chain{std::move(chain), view.value_or(PlanView())});
  });
}

template <class Device>
Result<> attach(Player& player, const Result<Device>& device) {
  RETURN_IF_FAILED(device);
  return player.attach(*device);
}

template <class Find, class Device>
Result<> find_target(Find find, const Result<Device>& device, const halation_preset* preset,
                     const char** out) {
  REQUIRE_GIVEN(out);
  RETURN_IF_FAILED(device);
  ASSIGN_OR_RETURN(const AnyTarget target,
                   find(*device, preset != nullptr ? &preset->value : nullptr));
  *out = targets::names_up_to(target).front();
  return {};
}

/// Draws a frame with a Chain or a Player.
template <class Drawer, class Targets>
Result<> draw_frame(Drawer& drawer, const halation_frame* frame, const Result<Targets>& targets) {
  ASSIGN_OR_RETURN(const Frame read, read_frame(frame));
  RETURN_IF_FAILED(targets);
  return drawer.draw(read, *targets);
}

/// Plans a frame with a Chain or a Player, and sets `*out` to its description in `view`.
template <class Drawer>
Result<> plan_frame(Drawer& drawer, const halation_frame* frame, PlanView& view,
                    const halation_plan** out) {
  REQUIRE_GIVEN(out);
  *out = nullptr;
  ASSIGN_OR_RETURN(const Frame read, read_frame(frame));
  ASSIGN_OR_RETURN(const FramePlan* plan, drawer.plan(read));
  *out = view.describe(*plan);
  return {};
}

}  // namespace halation::capi
