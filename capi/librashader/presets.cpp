#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "support.hpp"

using namespace libra;

OwnedContext libra::make_context(bool no_cache) {
  halation_context_options options{};
  options.size = sizeof options;
  options.no_cache = no_cache;
  halation_context* context = nullptr;
  check(halation_context_create(&options, &context), Errno::Unknown);
  return OwnedContext(context);
}

namespace {

const halation_parameter* find_parameter(const Preset& preset, const char* name) {
  for (std::size_t i = 0;
       const halation_parameter* each = halation_preset_parameter(preset.handle.get(), i); ++i) {
    if (std::strcmp(each->name, name) == 0) return each;
  }
  return nullptr;
}

// Tells an error in a shader's files from an error in the preset that lists the shader.
bool is_in_shader(const halation_diagnostic& diagnostic) {
  const halation_location& outermost = diagnostic.chain_length > 0
                                           ? diagnostic.chain[diagnostic.chain_length - 1]
                                           : diagnostic.location;
  return diagnostic.pass >= 0 && !std::string_view(outermost.file).ends_with(".slangp");
}

// Replaces control characters with '?', so that a preset's names cannot send commands to a
// terminal. The C1 controls take two bytes in UTF-8, of which the first is 0xC2.
std::string printable(std::string text) {
  unsigned char before = 0;
  for (char& c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (before == 0xc2 && byte < 0xa0) (&c)[-1] = c = '?';
    if (byte < ' ' || byte == 0x7f) c = '?';
    before = byte;
  }
  return text;
}

// Copies the list and its strings into one allocation, since it must outlive the preset and is
// freed through a single pointer.
ParameterList list_parameters(const halation_preset* preset) {
  const std::size_t count = halation_preset_parameter_count(preset);
  std::size_t bytes = count * sizeof(Parameter) + 1;
  for (std::size_t i = 0; const halation_parameter* each = halation_preset_parameter(preset, i);
       ++i) {
    bytes += std::strlen(each->name) + std::strlen(each->label) + 2;
  }
  auto* list = static_cast<Parameter*>(std::malloc(bytes));
  if (list == nullptr) throw std::bad_alloc();
  char* spare = reinterpret_cast<char*>(list + count);
  const auto copy = [&](const char* text) {
    const std::size_t size = std::strlen(text) + 1;
    spare += size;
    return static_cast<const char*>(std::memcpy(spare - size, text, size));
  };
  for (std::size_t i = 0; const halation_parameter* each = halation_preset_parameter(preset, i);
       ++i) {
    list[i] = {copy(each->name), copy(each->label), each->value,
               each->minimum,    each->maximum,     each->step};
  }
  return {list, count};
}

}  // namespace

// The options switch on macros that RetroArch always defines, so there is nothing in them to read.
Error* libra_preset_create_with_options(const char* filename, Wildcards** context,
                                        PresetOptions* /*options*/, Preset** out) {
  return guarded([&] {
    given(filename);
    given(out);
    const std::unique_ptr<Wildcards> taken = take(context);
    std::vector<halation_wildcard> wildcards;
    if (taken) {
      taken->infer();
      for (const auto& [name, value] : taken->values)
        wildcards.push_back({name.c_str(), value.c_str()});
    }
    const halation_open_options options{sizeof options, wildcards.data(), wildcards.size(),
                                        nullptr};
    auto preset = std::make_unique<Preset>();
    halation_preset* opened = nullptr;
    halation_error* failure =
        halation_preset_open(make_context(false).get(), filename, &options, &opened);
    const bool can_wait = failure != nullptr && is_in_shader(*halation_error_diagnostic(failure));
    try {
      check(failure, can_wait ? Errno::Preprocess : Errno::Preset);
    } catch (Error& error) {
      if (!can_wait) throw;
      preset->shader_error = std::move(error);
    }
    preset->handle.reset(opened);
    *out = preset.release();
  });
}

Error* libra_preset_create(const char* filename, Preset** out) {
  return libra_preset_create_with_options(filename, nullptr, nullptr, out);
}

Error* libra_preset_create_with_context(const char* filename, Wildcards** context, Preset** out) {
  Error* error = guarded([&] { held(context); });
  return error != nullptr ? error
                          : libra_preset_create_with_options(filename, context, nullptr, out);
}

Error* libra_preset_free(Preset** preset) {
  take(preset);
  return nullptr;
}

Error* libra_preset_color_space(Preset** preset, std::uint32_t* out) {
  return guarded([&] { *given(out) = halation_preset_color_space(held(preset).opened()); });
}

// librashader ignores an unknown parameter name on a preset, though it is an error on a chain.
Error* libra_preset_set_param(Preset** preset, const char* name, float value) {
  return guarded([&] {
    if (find_parameter(held(preset), given(name)) == nullptr) return;
    check(halation_preset_set_parameter(held(preset).handle.get(), name, value),
          Errno::ShaderParameter);
  });
}

Error* libra_preset_get_param(Preset* const* preset, const char* name, float* value) {
  return guarded([&] {
    given(value);
    if (const halation_parameter* found = find_parameter(held(preset), given(name)))
      *value = found->value;
  });
}

Error* libra_preset_print(Preset** preset) {
  return guarded([&] {
    const halation_preset* handle = held(preset).handle.get();
    for (std::size_t i = 0; const halation_pass* each = halation_preset_pass(handle, i); ++i)
      std::printf("pass %zu: %s\n", i, printable(each->path).c_str());
    for (std::size_t i = 0; const halation_texture* each = halation_preset_texture(handle, i); ++i)
      std::printf("texture %s: %s\n", printable(each->name).c_str(), printable(each->path).c_str());
    for (std::size_t i = 0; const halation_parameter* each = halation_preset_parameter(handle, i);
         ++i)
      std::printf("parameter %s: %g\n", printable(each->name).c_str(), each->value);
  });
}

Error* libra_preset_get_runtime_params(Preset* const* preset, ParameterList* out) {
  return guarded([&] {
    given(out);
    *out = list_parameters(held(preset).opened());
  });
}

Error* libra_preset_free_runtime_params(ParameterList list) {
  std::free(const_cast<Parameter*>(list.parameters));
  return nullptr;
}
