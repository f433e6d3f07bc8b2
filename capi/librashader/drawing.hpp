// What the chains of every graphics API share.
#pragma once

#include <array>
#include <span>

#include "support.hpp"

namespace libra {

/// Lists an API's input formats whose history would lose precision as 8-bit RGBA.
using FormatTable = std::span<const std::pair<std::uint32_t, halation_format>>;

struct Shape {
  std::uint32_t format;
  std::uint32_t width;
  std::uint32_t height;
};

/// A halation_frame that owns the rectangle that its `viewport` points to.
struct Frame : halation_frame {
  template <class Image>
  Frame(std::size_t count, const Image& input, const Image& output, FormatTable formats,
        const Viewport* area, const float* matrix, const FrameOptions* options)
      : Frame(count, area, matrix, options) {
    input_width = input.width;
    input_height = input.height;
    output_width = output.width;
    output_height = output.height;
    for (const auto& [theirs, ours] : formats) {
      if (theirs == input.format) input_format = ours;
    }
  }
  Frame(const Frame&) = delete;

 private:
  Frame(std::size_t count, const Viewport* area, const float* matrix, const FrameOptions* options);

  halation_rect rectangle_{};
};

bool wants_auto_bake();

/// Has `draw` draw one frame. Like librashader, it draws nothing while no pass is active.
template <class Targets, class Draw>
void draw_frame(Chain** chain, const Frame& frame, const Targets& targets, Draw draw) {
  halation_chain* const handle = held(chain).handle.get();
  if (halation_chain_active_passes(handle) > 0)
    check(draw(handle, &frame, &targets), Errno::Runtime);
}

/// On Direct3D and Metal, librashader's quad has the picture's top at y = 1, and ours has it at y =
/// 0.
std::array<float, 16> for_our_quad(const float* mvp);

template <class Targets, class Draw>
void draw_turned(Chain** chain, Frame& frame, const Targets& targets, Draw draw) {
  const std::array<float, 16> mvp = for_our_quad(frame.mvp);
  frame.mvp = mvp.data();
  draw_frame(chain, frame, targets, draw);
}

/// Consumes the preset, compiles it, and has `create` make its chain.
template <class Options, class Device, class Create>
void create_chain(Preset** preset, const char* target, std::span<const char* const> alternatives,
                  const Device& device, const Options* options, Create create, Chain** out,
                  halation_alpha alpha = HALATION_ALPHA_SHADER) {
  held(preset);
  given(out);
  const std::unique_ptr<Preset> taken = take(preset);
  bool no_cache = false;
  if constexpr (requires { options->disable_cache; })
    no_cache = options != nullptr && options->disable_cache;
  const OwnedContext context = make_context(no_cache);
  halation_compile_options compiling{};
  compiling.size = sizeof compiling;
  compiling.decode_textures = true;
  compiling.alternative_targets = alternatives.data();
  compiling.alternative_target_count = alternatives.size();
  halation_compiled* compiled = nullptr;
  check(halation_compile(context.get(), taken->opened(), target, &compiling, &compiled),
        Errno::Reflect);
  const std::unique_ptr<halation_compiled, Freeing<halation_compiled, halation_compiled_free>>
      owned(compiled);

  halation_chain_options running{};
  running.size = sizeof running;
  running.no_mipmaps = options != nullptr && options->force_no_mipmaps;
  running.auto_bake = wants_auto_bake();
  // librashader writes the shader's values as they are, and its clients encode HDR themselves.
  running.output_alpha = alpha;
  running.no_color_conversion = true;
  auto chain = std::make_unique<Chain>();
  halation_chain* created = nullptr;
  check(create(context.get(), compiled, &device, &running, &created), Errno::Runtime);
  chain->handle.reset(created);
  // Clients set their parameters after this call, so baking waits for the first frame.
  if (!running.auto_bake) check(halation_chain_prepare(created, nullptr), Errno::Runtime);
  *out = chain.release();
}

}  // namespace libra

/// One kind of chain serves every API, so this defines an API's other functions as OpenGL's.
#define LIBRA_SHARE_CHAIN_FUNCTIONS(api)                                                           \
  Error* libra_##api##_filter_chain_set_param(Chain** chain, const char* name, float value) {      \
    return libra_gl_filter_chain_set_param(chain, name, value);                                    \
  }                                                                                                \
  Error* libra_##api##_filter_chain_get_param(Chain* const* chain, const char* name, float* out) { \
    return libra_gl_filter_chain_get_param(chain, name, out);                                      \
  }                                                                                                \
  Error* libra_##api##_filter_chain_set_active_pass_count(Chain** chain, std::uint32_t count) {    \
    return libra_gl_filter_chain_set_active_pass_count(chain, count);                              \
  }                                                                                                \
  Error* libra_##api##_filter_chain_get_active_pass_count(Chain* const* chain,                     \
                                                          std::uint32_t* out) {                    \
    return libra_gl_filter_chain_get_active_pass_count(chain, out);                                \
  }                                                                                                \
  Error* libra_##api##_filter_chain_free(Chain** chain) {                                          \
    return libra_gl_filter_chain_free(chain);                                                      \
  }
