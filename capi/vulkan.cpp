// The C functions for Vulkan.
#include "capi/drawing.hpp"

using namespace halation;
using namespace halation::capi;

namespace {

Result<VulkanDevice> read_device(const halation_vulkan_device* device) {
  REQUIRE_GIVEN(device);
  ASSIGN_OR_RETURN(const auto c, read_struct(device));
  VulkanDevice read{c.get_instance_proc_addr, c.instance, c.physical_device, c.device};
  set_unless_zero(read.frames_in_flight, c.frames_in_flight);
  read.output_format = c.output_format;
  return read;
}

Result<VulkanTargets> read_images(const halation_vulkan_targets* targets) {
  ASSIGN_OR_RETURN(const auto c, read_struct(targets));
  return VulkanTargets{c.command_buffer,
                       {c.input_image, c.input_format, c.input_view},
                       {c.output_image, c.output_format, c.output_view}};
}

}  // namespace

halation_error* halation_chain_create_vulkan(const halation_context* context,
                                             const halation_compiled* compiled,
                                             const halation_vulkan_device* device,
                                             const halation_chain_options* options,
                                             halation_chain** out) {
  return create_chain(context, compiled, [&] { return read_device(device); }, options, out);
}

halation_error* halation_chain_draw_vulkan(halation_chain* chain, const halation_frame* frame,
                                           const halation_vulkan_targets* targets) {
  return with_chain(chain,
                    [&](Chain& self) { return draw_frame(self, frame, read_images(targets)); });
}

halation_error* halation_player_attach_vulkan(halation_player* player,
                                              const halation_vulkan_device* device) {
  return with_player(player, [&](Player& self) { return attach(self, read_device(device)); });
}

halation_error* halation_player_draw_vulkan(halation_player* player, const halation_frame* frame,
                                            const halation_vulkan_targets* targets) {
  return with_player(player,
                     [&](Player& self) { return draw_frame(self, frame, read_images(targets)); });
}
