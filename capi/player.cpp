// The C functions for players, but for those of one graphics API.
#include "capi/drawing.hpp"

using namespace halation;
using namespace halation::capi;

namespace {

halation_error* status_text(const halation_player* player, std::string PlayerStatus::* field,
                            halation_text** out) {
  return guarded_create(out, [&]() -> HandleResult<OwnedText> {
    REQUIRE_GIVEN(player);
    return std::make_unique<OwnedText>(player->player.status().*field);
  });
}

}  // namespace

halation_error* halation_player_create(const halation_context* context,
                                       const halation_player_options* options,
                                       halation_player** out) {
  return guarded_create(out, [&]() -> HandleResult<halation_player> {
    REQUIRE_GIVEN(context);
    ASSIGN_OR_RETURN(const auto c, read_struct(options));
    ASSIGN_OR_RETURN(const ChainOptions chain, read_options(c.chain));
    PlayerOptions settings{chain, c.no_baking, c.no_reload};
    if (c.wake != nullptr) settings.wake = [wake = c.wake, user = c.wake_user] { wake(user); };
    return std::make_unique<halation_player>(
        halation_player{Player(context->context, settings), {}});
  });
}

void halation_player_free(halation_player* player) { delete player; }

halation_error* halation_player_attach_custom(halation_player* player,
                                              const halation_device_traits* device,
                                              const char* target) {
  return with_player(player, [&](Player& self) -> Result<> {
    REQUIRE_GIVEN(target);
    ASSIGN_OR_RETURN(const DeviceTraits traits, player->plan.adopt_device(device));
    ASSIGN_OR_RETURN(const AnyTarget parsed, parse_target(target));
    return self.attach(traits, parsed);
  });
}

void halation_player_detach(halation_player* player) {
  if (player != nullptr) player->player.detach();
}

void halation_player_abandon(halation_player* player) {
  if (player != nullptr) player->player.abandon();
}

halation_error* halation_player_update(halation_player* player) {
  return with_player(player, &Player::update);
}

halation_error* halation_player_wait(halation_player* player) {
  return with_player(player, &Player::wait);
}

halation_error* halation_player_plan(halation_player* player, const halation_frame* frame,
                                     const halation_plan** out) {
  return with_player(player,
                     [&](Player& self) { return plan_frame(self, frame, player->plan, out); });
}

halation_error* halation_player_load(const halation_player* player, const char* path,
                                     const halation_open_options* options) {
  return with_player(player, [&](Player& self) -> Result<> {
    REQUIRE_GIVEN(path);
    ASSIGN_OR_RETURN(const OpenOptions settings, read_options(options));
    self.load(path, settings);
    return {};
  });
}

halation_error* halation_player_load_preset(const halation_player* player,
                                            const halation_preset* preset) {
  return with_player(player, [&](Player& self) -> Result<> {
    REQUIRE_GIVEN(preset);
    self.load(preset->value);
    return {};
  });
}

halation_error* halation_player_cancel(const halation_player* player) {
  return with_player(player, &Player::cancel);
}

halation_error* halation_player_unload(const halation_player* player) {
  return with_player(player, &Player::unload);
}

halation_error* halation_player_status(const halation_player* player, halation_player_state* out) {
  return with_player(player, [&](Player& self) -> Result<> {
    const PlayerStatus status = self.status();
    return write_struct(out, {0, status.revision, status.progress, status.is_loading});
  });
}

halation_error* halation_player_path(const halation_player* player, halation_text** out) {
  return status_text(player, &PlayerStatus::path, out);
}

halation_error* halation_player_base(const halation_player* player, halation_text** out) {
  return status_text(player, &PlayerStatus::base, out);
}

double halation_player_gpu_time(const halation_player* player) {
  return player != nullptr ? player->player.gpu_time().value_or(0) : 0;
}

halation_error* halation_player_screenshot(const halation_player* player, const char* path,
                                           void (*done)(void* user, const halation_image* picture,
                                                        const halation_diagnostic* error),
                                           void* user) {
  const auto report = [=](const Result<Image>& picture) {
    if (!picture) return done(user, nullptr, DiagnosticView(picture.error()).get());
    const halation_image view{picture->size.width, picture->size.height, picture->pixels.data()};
    done(user, &view, nullptr);
  };
  return with_player(player, [&](Player& self) -> Result<> {
    if (done == nullptr && text_of(path).empty())
      return error(Code::BadArgument, "a screenshot needs a path or a callback");
    done != nullptr ? self.screenshot(text_of(path), report) : self.screenshot(path);
    return {};
  });
}

halation_error* halation_player_error(const halation_player* player) {
  return with_player(player, [&](Player& self) -> Result<> {
    const PlayerStatus status = self.status();
    return status.error ? Result<>(*status.error) : Result<>();
  });
}

halation_error* halation_player_set_parameter(const halation_player* player, const char* name,
                                              float value) {
  return with_player(player, [&](Player& self) -> Result<> {
    REQUIRE_GIVEN(name);
    return self.set_parameter(name, value);
  });
}

halation_error* halation_player_parameter(const halation_player* player, const char* name,
                                          float* out) {
  return with_player(player, [&](Player& self) -> Result<> {
    REQUIRE_GIVEN(name);
    REQUIRE_GIVEN(out);
    ASSIGN_OR_RETURN(*out, self.parameter(name));
    return {};
  });
}

halation_error* halation_player_reset_parameters(const halation_player* player) {
  return with_player(player, &Player::reset_parameters);
}

halation_error* halation_player_set_menu_open(const halation_player* player, bool is_open) {
  return with_player(player, [&](Player& self) { self.set_menu_open(is_open); });
}

halation_error* halation_player_menu(const halation_player* player, halation_menu** out) {
  return guarded_create(out, [&]() -> HandleResult<halation_menu> {
    REQUIRE_GIVEN(player);
    return make_menu(player->player.menu());
  });
}

halation_error* halation_player_preset(const halation_player* player, halation_preset** out) {
  return guarded_create(out, [&]() -> HandleResult<halation_preset> {
    REQUIRE_GIVEN(player);
    return make_preset(player->player.preset());
  });
}

halation_error* halation_player_save(const halation_player* player, const char* path,
                                     halation_save_form form) {
  return with_player(player, [&](Player& self) -> Result<> {
    REQUIRE_GIVEN(path);
    ASSIGN_OR_RETURN(const SaveForm wanted, read_form(form));
    RETURN_IF_FAILED(self.save(path, wanted));
    return {};
  });
}

halation_error* halation_player_save_text(const halation_player* player, const char* path,
                                          halation_save_form form, halation_text** out) {
  return guarded_create(out, [&]() -> HandleResult<OwnedText> {
    REQUIRE_GIVEN(player);
    ASSIGN_OR_RETURN(const SaveForm wanted, read_form(form));
    ASSIGN_OR_RETURN(std::string text, player->player.save_text(text_of(path), wanted));
    return std::make_unique<OwnedText>(std::move(text));
  });
}
