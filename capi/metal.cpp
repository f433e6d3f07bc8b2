// The C functions for Metal.
#include "capi/drawing.hpp"

using namespace halation;
using namespace halation::capi;

namespace {

Result<MetalDevice> read_device(const halation_metal_device* device) {
  REQUIRE_GIVEN(device);
  ASSIGN_OR_RETURN(const auto c, read_struct(device));
  return MetalDevice{c.device, c.output_format};
}

Result<MetalTargets> read_images(const halation_metal_targets* targets) {
  ASSIGN_OR_RETURN(const auto c, read_struct(targets));
  return MetalTargets{c.command_buffer, c.input, c.output};
}

}  // namespace

halation_error* halation_chain_create_metal(const halation_context* context,
                                            const halation_compiled* compiled,
                                            const halation_metal_device* device,
                                            const halation_chain_options* options,
                                            halation_chain** out) {
  return create_chain(context, compiled, [&] { return read_device(device); }, options, out);
}

halation_error* halation_chain_draw_metal(halation_chain* chain, const halation_frame* frame,
                                          const halation_metal_targets* targets) {
  return with_chain(chain,
                    [&](Chain& self) { return draw_frame(self, frame, read_images(targets)); });
}

halation_error* halation_player_attach_metal(halation_player* player,
                                             const halation_metal_device* device) {
  return with_player(player, [&](Player& self) { return attach(self, read_device(device)); });
}

halation_error* halation_player_draw_metal(halation_player* player, const halation_frame* frame,
                                           const halation_metal_targets* targets) {
  return with_player(player,
                     [&](Player& self) { return draw_frame(self, frame, read_images(targets)); });
}
