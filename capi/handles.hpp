// The C++ objects behind the C handles, each with the C structs that point into it.
#pragma once

#include "capi/boundary.hpp"
#include "halation/chain.hpp"
#include "halation/menu.hpp"

struct halation_context {
  halation::Context context;
};

struct halation_preset {
  /// Borrows `preset`, which must outlive this object and must not move.
  explicit halation_preset(const halation::Preset& preset);
  explicit halation_preset(halation::Preset&& preset);

  std::unique_ptr<halation::Preset> owned;  // Null when the preset belongs to a halation_compiled.
  const halation::Preset& value;
  std::vector<halation_pass> passes;
  std::vector<halation_texture> textures;
  std::vector<halation_parameter> parameters;
  std::deque<halation::capi::DiagnosticView> warnings;

 private:
  void make_views();
};

struct halation_menu {
  std::vector<halation::MenuEntry> entries;
  std::vector<halation_menu_entry> views;
};

namespace halation::capi {

class StageView {
 public:
  StageView(const CompiledAst<AnyTarget>& stage, const PassInputs& inputs);
  StageView(const StageView&) = delete;
  StageView& operator=(const StageView&) = delete;

  const halation_stage* get() const { return &view_; }

 private:
  struct Buffer {
    std::vector<halation_uniform_member> members;
    halation_buffer_binding view{};
  };

  const halation_buffer_binding* describe(const std::optional<BufferBinding>& buffer,
                                          const std::vector<UniformSource>& sources, Buffer& out);

  Buffer uniforms_;
  Buffer push_constants_;
  std::deque<std::string> sources_;
  std::vector<halation_texture_binding> textures_;
  std::vector<halation_vertex_input> inputs_;
  halation_stage view_;
};

/// Owns the characters that its halation_text points to.
struct OwnedText : halation_text {
  explicit OwnedText(std::string given) : halation_text{}, text(std::move(given)) {
    data = text.c_str();
    size = text.size();
  }

  std::string text;
};

HandleResult<halation_preset> make_preset(Result<Preset> preset);
HandleResult<halation_menu> make_menu(std::vector<MenuEntry> entries);
Result<SaveForm> read_form(halation_save_form form);
Result<std::vector<AnyTarget>> read_targets(const char* const* names, std::size_t count);
Result<OpenOptions> read_options(const halation_open_options* given);
Result<CompileOptions> read_options(const halation_compile_options* given);

}  // namespace halation::capi

struct halation_compiled {
  explicit halation_compiled(halation::Chain::Compiled compiled);

  halation::Chain::Compiled value;
  halation_preset preset;
  std::string target;
  std::deque<halation::capi::StageView> stages;
  std::vector<halation_program> programs;
};
