// The C functions for chains, but for those of one graphics API.
#include "capi/drawing.hpp"

using namespace halation;
using namespace halation::capi;

halation_error* halation_chain_create_custom(const halation_context* context,
                                             const halation_compiled* compiled,
                                             const halation_device_traits* device,
                                             const halation_chain_options* options,
                                             halation_chain** out) {
  std::optional<PlanView> view;
  const auto read = [&] { return view.emplace().adopt_device(device); };
  return create_chain(context, compiled, read, options, out, view);
}

void halation_chain_free(halation_chain* chain) { delete chain; }

void halation_chain_abandon(halation_chain* chain) {
  if (chain != nullptr) chain->chain.abandon();
  delete chain;
}

halation_error* halation_fit_viewport(const halation_frame* frame, halation_fit fit,
                                      halation_rect* out) {
  return guarded([&]() -> Result<> {
    REQUIRE_GIVEN(out);
    if (fit > HALATION_FIT_WHOLE_MULTIPLES)
      return error(Code::BadArgument, "{} is not a valid halation_fit", fit);
    ASSIGN_OR_RETURN(const Frame read, read_frame(frame));
    const Rect viewport = fit_viewport(read, static_cast<Fit>(fit));
    *out = {viewport.x, viewport.y, viewport.size.width, viewport.size.height};
    return {};
  });
}

halation_error* halation_chain_plan(halation_chain* chain, const halation_frame* frame,
                                    const halation_plan** out) {
  return with_chain(chain, [&](Chain& self) { return plan_frame(self, frame, chain->plan, out); });
}

halation_error* halation_chain_prepare(halation_chain* chain, bool* ready) {
  return with_chain(chain, [&](Chain& self) -> Result<> {
    if (ready == nullptr) return self.prepare_all();
    RETURN_IF_FAILED(self.prepare());
    *ready = self.is_ready();
    return {};
  });
}

halation_error* halation_chain_continue_from(halation_chain* chain, halation_chain* other) {
  return with_chain(chain, [&](Chain& self) -> Result<> {
    REQUIRE_GIVEN(other);
    return self.continue_from(other->chain);
  });
}

halation_error* halation_chain_set_parameter(const halation_chain* chain, const char* name,
                                             float value) {
  return with_chain(chain, [&](Chain& self) -> Result<> {
    REQUIRE_GIVEN(name);
    return self.set_parameter(name, value);
  });
}

halation_error* halation_chain_parameter(const halation_chain* chain, const char* name,
                                         float* out) {
  return with_chain(chain, [&](Chain& self) -> Result<> {
    REQUIRE_GIVEN(name);
    REQUIRE_GIVEN(out);
    ASSIGN_OR_RETURN(*out, self.parameter(name));
    return {};
  });
}

halation_error* halation_chain_set_menu_open(const halation_chain* chain, bool is_open) {
  return with_chain(chain, [&](Chain& self) { self.set_menu_open(is_open); });
}

bool halation_chain_is_fully_baked(const halation_chain* chain) {
  return chain != nullptr && chain->chain.is_fully_baked();
}

halation_error* halation_chain_set_active_passes(const halation_chain* chain, uint32_t count) {
  return with_chain(chain, [&](Chain& self) { self.set_active_passes(count); });
}

uint32_t halation_chain_active_passes(const halation_chain* chain) {
  return chain != nullptr ? chain->chain.active_passes() : 0;
}

halation_error* halation_chain_pass_time(halation_chain* chain, uint32_t pass,
                                         double* milliseconds) {
  return with_chain(chain, [&](Chain& self) -> Result<> {
    REQUIRE_GIVEN(milliseconds);
    const std::vector<double> times = self.pass_times();
    if (pass >= times.size())
      return error(
          Code::BadArgument,
          "pass {} has no GPU time: timing needs inspect_passes, a frame, and a driver with timers",
          pass);
    *milliseconds = times[pass];
    return {};
  });
}
