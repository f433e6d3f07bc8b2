// The C functions for OpenGL.
#include "capi/drawing.hpp"

using namespace halation;
using namespace halation::capi;

namespace {

Result<GlDevice> read_device(const halation_gl_device* device) {
  ASSIGN_OR_RETURN(const auto c, read_struct(device));
  if (c.get_proc_address == nullptr) return null_argument("get_proc_address");
  return GlDevice{[c](const char* name) { return c.get_proc_address(c.user, name); }};
}

Result<GlTargets> read_images(const halation_gl_targets* targets) {
  ASSIGN_OR_RETURN(const auto c, read_struct(targets));
  return GlTargets{c.input_texture, c.output_framebuffer, c.output_texture, c.stretches_input};
}

}  // namespace

halation_error* halation_chain_create_gl(const halation_context* context,
                                         const halation_compiled* compiled,
                                         const halation_gl_device* device,
                                         const halation_chain_options* options,
                                         halation_chain** out) {
  return create_chain(context, compiled, [&] { return read_device(device); }, options, out);
}

halation_error* halation_chain_draw_gl(halation_chain* chain, const halation_frame* frame,
                                       const halation_gl_targets* targets) {
  return with_chain(chain,
                    [&](Chain& self) { return draw_frame(self, frame, read_images(targets)); });
}

halation_error* halation_player_attach_gl(halation_player* player,
                                          const halation_gl_device* device) {
  return with_player(player, [&](Player& self) { return attach(self, read_device(device)); });
}

halation_error* halation_player_draw_gl(halation_player* player, const halation_frame* frame,
                                        const halation_gl_targets* targets) {
  return with_player(player,
                     [&](Player& self) { return draw_frame(self, frame, read_images(targets)); });
}

halation_error* halation_gl_target(const halation_gl_device* device, const halation_preset* preset,
                                   const char** out) {
  return guarded([&] { return find_target(gl_target, read_device(device), preset, out); });
}

halation_error* halation_gl_runnable_targets(const halation_gl_device* device,
                                             const char* const** out, size_t* count) {
  return guarded([&]() -> Result<> {
    REQUIRE_GIVEN(out);
    REQUIRE_GIVEN(count);
    ASSIGN_OR_RETURN(const GlDevice host, read_device(device));
    ASSIGN_OR_RETURN(const std::vector<AnyTarget> runnable, gl_runnable_targets(host));
    const auto names = targets::names_up_to(runnable.front());
    *out = names.data();
    *count = names.size();
    return {};
  });
}
