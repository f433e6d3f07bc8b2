#pragma once

#include <map>

#include "halation.h"
#include "runtime/gl/api.hpp"

namespace halation::test {

/// Draws from halation.h's plan alone, as a host with a GPU layer of its own would. It knows no
/// rule of presets, and of the GL backend it borrows only the table of functions and formats.
class PlanHost {
 public:
  /// This version says its own bindings.
  static constexpr const char* kGlTarget = "glsl:420";
  static halation_device_traits gl_traits();

  PlanHost(const GlDevice& device, const std::string& preset, const ChainOptions& chain,
           const halation_device_traits& traits = gl_traits(), const char* target = kGlTarget);
  /// Attaches itself to `player`, and draws that one's plans.
  PlanHost(const GlDevice& device, halation_player* player);
  PlanHost(const PlanHost&) = delete;
  PlanHost& operator=(const PlanHost&) = delete;
  ~PlanHost();

  void draw(const Frame& frame, const GlTargets& targets);
  /// Advances by a frame, which the caller draws.
  const halation_plan* plan_for(const Frame& frame) const;

  /// These are for a host with a chain of its own.
  halation_chain* chain() const { return chain_; }
  void prepare_all();
  bool is_fully_baked() const { return halation_chain_is_fully_baked(chain_); }

 private:
  struct Texture {
    runtime::gl::Object name;
    halation_planned_image description{};
  };

  void copy_layer(GLuint array, std::uint32_t layer, halation_rect part) const;
  GLuint program_for(const halation_step& step);
  void update(Texture& texture, const halation_planned_image& wanted) const;
  void draw_quad(const halation_plan& plan, const halation_step& step,
                 const std::vector<GLuint>& names);

  runtime::gl::Api gl_;
  halation_chain* chain_ = nullptr;
  halation_player* player_ = nullptr;
  std::map<std::uint64_t, GLuint> programs_;
  std::map<std::size_t, Texture> textures_;
  runtime::gl::Object vertex_array_{gl_.GenVertexArrays, gl_.DeleteVertexArrays};
  runtime::gl::Object vertices_{gl_.GenBuffers, gl_.DeleteBuffers};
  runtime::gl::Object uniforms_{gl_.GenBuffers, gl_.DeleteBuffers};
  runtime::gl::Object framebuffer_{gl_.GenFramebuffers, gl_.DeleteFramebuffers};
};

/// Fails the test with an error's text, and frees it.
void must_succeed(halation_error* error);

}  // namespace halation::test
