// The C functions of an offscreen player.
#include "capi/drawing.hpp"

using namespace halation;
using namespace halation::capi;

namespace {

Result<OffscreenDevice> read_device(const halation_offscreen_device* device) {
  ASSIGN_OR_RETURN(const auto c, read_struct(device));
  return OffscreenDevice{text_of(c.backend), c.delays_frame};
}

Result<PixelTargets> read_images(const halation_pixel_targets* targets) {
  REQUIRE_GIVEN(targets);
  ASSIGN_OR_RETURN(const auto c, read_struct(targets));
  return PixelTargets{c.input,  c.input_pitch,  static_cast<PixelFormat>(c.input_format),
                      c.output, c.output_pitch, static_cast<PixelFormat>(c.output_format)};
}

}  // namespace

halation_error* halation_player_attach_offscreen(halation_player* player,
                                                 const halation_offscreen_device* device) {
  return with_player(player, [&](Player& self) { return attach(self, read_device(device)); });
}

halation_error* halation_player_draw_pixels(halation_player* player, const halation_frame* frame,
                                            const halation_pixel_targets* targets) {
  return with_player(player,
                     [&](Player& self) { return draw_frame(self, frame, read_images(targets)); });
}
