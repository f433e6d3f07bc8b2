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

// One allocation, since the list must outlive the preset and is freed by its first field alone.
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
    check(halation_preset_open(make_context(false).get(), filename, &options, &opened),
          Errno::Preset);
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
  return guarded([&] { *given(out) = halation_preset_color_space(held(preset).handle.get()); });
}

// To a preset, unlike a chain, librashader takes an unknown name for no error.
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
      std::printf("pass %zu: %s\n", i, each->path);
    for (std::size_t i = 0; const halation_texture* each = halation_preset_texture(handle, i); ++i)
      std::printf("texture %s: %s\n", each->name, each->path);
    for (std::size_t i = 0; const halation_parameter* each = halation_preset_parameter(handle, i);
         ++i)
      std::printf("parameter %s: %g\n", each->name, each->value);
  });
}

Error* libra_preset_get_runtime_params(Preset* const* preset, ParameterList* out) {
  return guarded([&] {
    given(out);
    *out = list_parameters(held(preset).handle.get());
  });
}

Error* libra_preset_free_runtime_params(ParameterList list) {
  std::free(const_cast<Parameter*>(list.parameters));
  return nullptr;
}
