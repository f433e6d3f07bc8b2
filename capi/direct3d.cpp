// The C functions for Direct3D 11 and 12.
#include "capi/drawing.hpp"

using namespace halation;
using namespace halation::capi;

namespace {

Result<D3D11Device> read_device(const halation_d3d11_device* device) {
  ASSIGN_OR_RETURN(const auto c, read_struct(device));
  return D3D11Device{c.device, c.no_state_restore};
}

Result<D3D11Targets> read_images(const halation_d3d11_targets* targets) {
  ASSIGN_OR_RETURN(const auto c, read_struct(targets));
  return D3D11Targets{c.context, c.input, c.output};
}

Result<D3D12Device> read_device(const halation_d3d12_device* device) {
  ASSIGN_OR_RETURN(const auto c, read_struct(device));
  D3D12Device read{.device = c.device, .output_format = c.output_format};
  set_unless_zero(read.frames_in_flight, c.frames_in_flight);
  return read;
}

Result<D3D12Targets> read_images(const halation_d3d12_targets* targets) {
  ASSIGN_OR_RETURN(const auto c, read_struct(targets));
  return D3D12Targets{c.command_list,  c.input,      c.output,     c.input_format,
                      c.output_format, c.input_view, c.output_view};
}

}  // namespace

halation_error* halation_chain_create_d3d11(const halation_context* context,
                                            const halation_compiled* compiled,
                                            const halation_d3d11_device* device,
                                            const halation_chain_options* options,
                                            halation_chain** out) {
  return create_chain(context, compiled, [&] { return read_device(device); }, options, out);
}

halation_error* halation_chain_draw_d3d11(halation_chain* chain, const halation_frame* frame,
                                          const halation_d3d11_targets* targets) {
  return with_chain(chain,
                    [&](Chain& self) { return draw_frame(self, frame, read_images(targets)); });
}

halation_error* halation_player_attach_d3d11(halation_player* player,
                                             const halation_d3d11_device* device) {
  return with_player(player, [&](Player& self) { return attach(self, read_device(device)); });
}

halation_error* halation_player_draw_d3d11(halation_player* player, const halation_frame* frame,
                                           const halation_d3d11_targets* targets) {
  return with_player(player,
                     [&](Player& self) { return draw_frame(self, frame, read_images(targets)); });
}

halation_error* halation_d3d11_target(const halation_d3d11_device* device,
                                      const halation_preset* preset, const char** out) {
  return guarded([&] { return find_target(d3d11_target, read_device(device), preset, out); });
}

halation_error* halation_chain_create_d3d12(const halation_context* context,
                                            const halation_compiled* compiled,
                                            const halation_d3d12_device* device,
                                            const halation_chain_options* options,
                                            halation_chain** out) {
  return create_chain(context, compiled, [&] { return read_device(device); }, options, out);
}

halation_error* halation_chain_draw_d3d12(halation_chain* chain, const halation_frame* frame,
                                          const halation_d3d12_targets* targets) {
  return with_chain(chain,
                    [&](Chain& self) { return draw_frame(self, frame, read_images(targets)); });
}

halation_error* halation_player_attach_d3d12(halation_player* player,
                                             const halation_d3d12_device* device) {
  return with_player(player, [&](Player& self) { return attach(self, read_device(device)); });
}

halation_error* halation_player_draw_d3d12(halation_player* player, const halation_frame* frame,
                                           const halation_d3d12_targets* targets) {
  return with_player(player,
                     [&](Player& self) { return draw_frame(self, frame, read_images(targets)); });
}

halation_error* halation_d3d12_target(const halation_d3d12_device* device,
                                      const halation_preset* preset, const char** out) {
  return guarded([&] { return find_target(d3d12_target, read_device(device), preset, out); });
}
