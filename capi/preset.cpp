// The C functions that open, inspect and edit presets.
#include "capi/handles.hpp"
#include "core/images/codec.hpp"

using namespace halation;
using namespace halation::capi;

namespace {

struct OwnedImage : halation_image {
  explicit OwnedImage(Image decoded)
      : halation_image{decoded.size.width, decoded.size.height, decoded.pixels.data()},
        image(std::move(decoded)) {}

  Image image;
};

HandleResult<OwnedImage> make_image(Result<Image> image) {
  if (!image) return image.error();
  return std::make_unique<OwnedImage>(*std::move(image));
}

halation_scale view_of(Scale scale) { return {number(scale.type), scale.value}; }

}  // namespace

HandleResult<halation_preset> capi::make_preset(Result<Preset> preset) {
  if (!preset) return preset.error();
  return std::make_unique<halation_preset>(*std::move(preset));
}

Result<SaveForm> capi::read_form(halation_save_form form) {
  if (form > HALATION_SAVE_FULL)
    return error(Code::BadArgument, "{} is not a valid halation_save_form", form);
  return static_cast<SaveForm>(form);
}

Result<OpenOptions> capi::read_options(const halation_open_options* given) {
  ASSIGN_OR_RETURN(const auto c, read_struct(given));
  OpenOptions options{.entry = text_of(c.entry)};
  for (std::size_t i = 0; i < c.wildcard_count; ++i) {
    if (c.wildcards == nullptr || c.wildcards[i].name == nullptr ||
        c.wildcards[i].value == nullptr) {
      return error(Code::BadArgument, "every wildcard needs a name and a value");
    }
    options.wildcards[c.wildcards[i].name] = c.wildcards[i].value;
  }
  return options;
}

halation_preset::halation_preset(const Preset& preset) : value(preset) { make_views(); }
halation_preset::halation_preset(Preset&& preset)
    : owned(std::make_unique<Preset>(std::move(preset))), value(*owned) {
  make_views();
}

void halation_preset::make_views() {
  for (const Pass& pass : value.passes) {
    const PassSettings& settings = pass.settings;
    passes.push_back({pass.path.c_str(), pass.name.c_str(), settings.alias.c_str(),
                      number(pass.format), number(settings.filter), number(settings.wrap),
                      settings.frame_count_mod, view_of(settings.scale_x),
                      view_of(settings.scale_y), settings.scaled, settings.srgb_framebuffer,
                      settings.float_framebuffer, settings.rgb10_framebuffer,
                      settings.mipmap_input});
  }
  for (const Texture& each : value.textures)
    textures.push_back(
        {each.name.c_str(), each.path.c_str(), number(each.wrap), each.linear, each.mipmap});
  for (const Parameter& each : value.parameters) {
    parameters.push_back({each.name.c_str(), each.label.c_str(), each.value, each.initial,
                          each.minimum, each.maximum, each.step});
  }
  for (const Diagnostic& each : value.warnings) warnings.emplace_back(each);
}

halation_error* halation_preset_open(const halation_context* context, const char* path,
                                     const halation_open_options* options, halation_preset** out) {
  return guarded_create(out, [&]() -> HandleResult<halation_preset> {
    REQUIRE_GIVEN(context);
    REQUIRE_GIVEN(path);
    ASSIGN_OR_RETURN(const OpenOptions settings, read_options(options));
    return make_preset(context->context.open(path, settings));
  });
}

halation_error* halation_preset_open_pack(const halation_context* context, const void* bytes,
                                          size_t size, const halation_open_options* options,
                                          halation_preset** out) {
  return guarded_create(out, [&]() -> HandleResult<halation_preset> {
    REQUIRE_GIVEN(context);
    ASSIGN_OR_RETURN(const OpenOptions settings, read_options(options));
    ASSIGN_OR_RETURN(std::string pack, read_bytes(bytes, size));
    return make_preset(context->context.open_pack(std::move(pack), settings));
  });
}

halation_error* halation_preset_copy(const halation_preset* preset, halation_preset** out) {
  return guarded_create(out, [&]() -> HandleResult<halation_preset> {
    REQUIRE_GIVEN(preset);
    return make_preset(preset->value);
  });
}

void halation_preset_free(halation_preset* preset) { delete preset; }

halation_error* halation_pack_entries(const halation_context* context, const char* path,
                                      halation_strings** out) {
  return guarded_create(out, [&]() -> HandleResult<halation_strings> {
    REQUIRE_GIVEN(context);
    REQUIRE_GIVEN(path);
    return make_strings(context->context.pack_entries(path));
  });
}

halation_error* halation_pack_entries_of(const void* bytes, size_t size, halation_strings** out) {
  return guarded_create(out, [&]() -> HandleResult<halation_strings> {
    ASSIGN_OR_RETURN(std::string pack, read_bytes(bytes, size));
    return make_strings(Context::pack_entries_of(std::move(pack)));
  });
}

const char* halation_preset_path(const halation_preset* preset) {
  return preset != nullptr ? preset->value.path.c_str() : nullptr;
}

size_t halation_preset_pass_count(const halation_preset* preset) {
  return preset != nullptr ? preset->passes.size() : 0;
}
size_t halation_preset_texture_count(const halation_preset* preset) {
  return preset != nullptr ? preset->textures.size() : 0;
}
size_t halation_preset_parameter_count(const halation_preset* preset) {
  return preset != nullptr ? preset->parameters.size() : 0;
}
size_t halation_preset_warning_count(const halation_preset* preset) {
  return preset != nullptr ? preset->warnings.size() : 0;
}

const halation_pass* halation_preset_pass(const halation_preset* preset, size_t index) {
  return index < halation_preset_pass_count(preset) ? &preset->passes[index] : nullptr;
}

const halation_texture* halation_preset_texture(const halation_preset* preset, size_t index) {
  return index < halation_preset_texture_count(preset) ? &preset->textures[index] : nullptr;
}

const halation_parameter* halation_preset_parameter(const halation_preset* preset, size_t index) {
  return index < halation_preset_parameter_count(preset) ? &preset->parameters[index] : nullptr;
}

const halation_diagnostic* halation_preset_warning(const halation_preset* preset, size_t index) {
  return index < halation_preset_warning_count(preset) ? preset->warnings[index].get() : nullptr;
}

halation_color_space halation_preset_color_space(const halation_preset* preset) {
  return number(preset != nullptr ? color_space_of(preset->value) : ColorSpace::Sdr);
}

halation_error* halation_preset_packed_targets(const halation_preset* preset,
                                               halation_strings** out) {
  return guarded_create(out, [&]() -> HandleResult<halation_strings> {
    REQUIRE_GIVEN(preset);
    std::vector<std::string> names;
    for (const AnyTarget target : preset->value.packed_targets) names.push_back(to_string(target));
    return make_strings(names);
  });
}

halation_error* halation_preset_dependencies(const halation_preset* preset,
                                             halation_strings** out) {
  return guarded_create(out, [&]() -> HandleResult<halation_strings> {
    REQUIRE_GIVEN(preset);
    return make_strings(dependencies(preset->value));
  });
}

halation_error* halation_preset_has_changed(const halation_preset* preset, bool* out) {
  return guarded([&]() -> Result<> {
    REQUIRE_GIVEN(preset);
    REQUIRE_GIVEN(out);
    *out = has_changed(preset->value);
    return {};
  });
}

halation_error* halation_preset_decode_texture(const halation_preset* preset, size_t index,
                                               halation_image** out) {
  return guarded_create(out, [&]() -> HandleResult<OwnedImage> {
    REQUIRE_GIVEN(preset);
    return make_image(decode_texture(preset->value, index));
  });
}

halation_error* halation_image_decode(const void* bytes, size_t size, halation_image** out) {
  return guarded_create(out, [&]() -> HandleResult<OwnedImage> {
    ASSIGN_OR_RETURN(const std::string file, read_bytes(bytes, size));
    return make_image(decode_image(file));
  });
}

void halation_image_free(halation_image* image) { delete static_cast<OwnedImage*>(image); }

halation_error* halation_preset_set_parameter(halation_preset* preset, const char* name,
                                              float value) {
  return guarded([&]() -> Result<> {
    REQUIRE_GIVEN(preset);
    REQUIRE_GIVEN(name);
    if (!preset->owned) return error(Code::BadArgument, "a compiled preset cannot be changed");
    RETURN_IF_FAILED(preset->owned->set_parameter(name, value));
    for (std::size_t i = 0; i < preset->parameters.size(); ++i)
      preset->parameters[i].value = preset->value.parameters[i].value;
    return {};
  });
}

halation_error* halation_preset_combine(const halation_context* context,
                                        const halation_preset* first, const halation_preset* second,
                                        halation_preset** out) {
  return guarded_create(out, [&]() -> HandleResult<halation_preset> {
    REQUIRE_GIVEN(context);
    REQUIRE_GIVEN(first);
    REQUIRE_GIVEN(second);
    return make_preset(context->context.combine(first->value, second->value));
  });
}

halation_error* halation_preset_save(const halation_context* context, const halation_preset* preset,
                                     const char* path, halation_save_form form) {
  return guarded([&]() -> Result<> {
    REQUIRE_GIVEN(context);
    REQUIRE_GIVEN(preset);
    REQUIRE_GIVEN(path);
    ASSIGN_OR_RETURN(const SaveForm wanted, read_form(form));
    RETURN_IF_FAILED(context->context.save(preset->value, path, wanted));
    return {};
  });
}

halation_error* halation_preset_save_text(const halation_context* context,
                                          const halation_preset* preset, const char* path,
                                          halation_save_form form, halation_text** out) {
  return guarded_create(out, [&]() -> HandleResult<OwnedText> {
    REQUIRE_GIVEN(context);
    REQUIRE_GIVEN(preset);
    ASSIGN_OR_RETURN(const SaveForm wanted, read_form(form));
    ASSIGN_OR_RETURN(std::string text,
                     context->context.save_text(preset->value, text_of(path), wanted));
    return std::make_unique<OwnedText>(std::move(text));
  });
}

void halation_text_free(halation_text* text) { delete static_cast<OwnedText*>(text); }
