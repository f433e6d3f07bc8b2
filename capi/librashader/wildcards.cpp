#include "support.hpp"

using namespace libra;

namespace {

// RetroArch prefixes a setting's value with the wildcard's name, as in "VID-USER-ROT-90".
void set_named(Wildcards& wildcards, const std::string& name, const std::string& value) {
  wildcards.values[name] = name + "-" + value;
}

std::string degrees(std::uint32_t turns) { return std::to_string(turns % 4 * 90); }

Error* set_rotation(Wildcards** context, const char* name, std::uint32_t Wildcards::* field,
                    std::uint32_t turns) {
  return guarded([&] {
    Wildcards& wildcards = held(context);
    wildcards.*field = turns % 4;
    set_named(wildcards, name, degrees(turns));
  });
}

Error* set_orientation(Wildcards** context, const char* name, std::uint32_t orientation) {
  return guarded([&] { set_named(held(context), name, orientation == 0 ? "VERT" : "HORZ"); });
}

}  // namespace

void Wildcards::infer() {
  if (values.contains("CORE-REQ-ROT") || values.contains("VID-USER-ROT"))
    values.try_emplace("VID-FINAL-ROT", "VID-FINAL-ROT-" + degrees(core_turns + user_turns));
}

Error* libra_preset_ctx_create(Wildcards** out) {
  return guarded([&] {
    given(out);
    *out = new Wildcards;
  });
}

Error* libra_preset_ctx_free(Wildcards** context) {
  take(context);
  return nullptr;
}

Error* libra_preset_ctx_set_param(Wildcards** context, const char* name, const char* value) {
  return guarded([&] {
    std::string key = given(name);
    if (key == "PRESET_DIR") key = "PRESET-DIR";  // librashader's own spelling.
    held(context).values[key] = given(value);
  });
}

Error* libra_preset_ctx_set_core_name(Wildcards** context, const char* name) {
  return libra_preset_ctx_set_param(context, "CORE", name);
}
Error* libra_preset_ctx_set_content_dir(Wildcards** context, const char* name) {
  return libra_preset_ctx_set_param(context, "CONTENT-DIR", name);
}

Error* libra_preset_ctx_set_runtime(Wildcards** context, std::uint32_t runtime) {
  constexpr const char* kDrivers[] = {"null",  "glcore", "vulkan",   "d3d11",
                                      "d3d12", "metal",  "d3d9_hlsl"};
  return libra_preset_ctx_set_param(context, "VID-DRV",
                                    runtime < std::size(kDrivers) ? kDrivers[runtime] : nullptr);
}

Error* libra_preset_ctx_set_core_rotation(Wildcards** context, std::uint32_t turns) {
  return set_rotation(context, "CORE-REQ-ROT", &Wildcards::core_turns, turns);
}
Error* libra_preset_ctx_set_user_rotation(Wildcards** context, std::uint32_t turns) {
  return set_rotation(context, "VID-USER-ROT", &Wildcards::user_turns, turns);
}

Error* libra_preset_ctx_set_screen_orientation(Wildcards** context, std::uint32_t turns) {
  return guarded([&] { set_named(held(context), "SCREEN-ORIENT", degrees(turns)); });
}

Error* libra_preset_ctx_set_allow_rotation(Wildcards** context, bool allowed) {
  return guarded([&] { set_named(held(context), "VID-ALLOW-CORE-ROT", allowed ? "ON" : "OFF"); });
}

Error* libra_preset_ctx_set_view_aspect_orientation(Wildcards** context,
                                                    std::uint32_t orientation) {
  return set_orientation(context, "VIEW-ASPECT-ORIENT", orientation);
}
Error* libra_preset_ctx_set_core_aspect_orientation(Wildcards** context,
                                                    std::uint32_t orientation) {
  return set_orientation(context, "CORE-ASPECT-ORIENT", orientation);
}
