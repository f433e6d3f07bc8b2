/* compile PRESET [TARGET]: compiles a preset or a pack, and lists what came of it.
 *
 *   cc compile.c $(pkg-config --cflags --libs halation) -o compile */
#include <halation.h>
#include <stdio.h>

static void describe(const halation_compiled* compiled) {
  const halation_preset* preset = halation_compiled_preset(compiled);
  printf("%zu passes for %s\n", halation_preset_pass_count(preset),
         halation_compiled_target(compiled));
  for (size_t i = 0; i < halation_preset_pass_count(preset); ++i) {
    const halation_stage* fragment = halation_compiled_program(compiled, i)->fragment;
    printf("pass %zu: %zu bytes, %zu textures\n", i, fragment->code_size, fragment->texture_count);
  }
  for (size_t i = 0; i < halation_preset_parameter_count(preset); ++i) {
    const halation_parameter* parameter = halation_preset_parameter(preset, i);
    printf("%s = %g\n", parameter->label, parameter->value);
  }
}

int main(int count, char** words) {
  if (count < 2) {
    fputs("usage: compile PRESET [TARGET]\n", stderr);
    return 2;
  }
  halation_context* context = NULL;
  halation_compiled* compiled = NULL;
  halation_error* error = halation_context_create(NULL, &context);
  if (error == NULL)
    error = halation_load(context, words[1], count > 2 ? words[2] : "spirv", NULL, NULL, &compiled);
  const int status = error == NULL ? 0 : 1;
  if (error == NULL) {
    describe(compiled);
  } else {
    fputs(halation_error_diagnostic(error)->text, stderr);
  }
  halation_error_free(error);
  halation_compiled_free(compiled);
  halation_context_free(context);
  return status;
}
