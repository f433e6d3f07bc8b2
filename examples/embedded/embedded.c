/* Opens the pack that the build embedded, and lists its parameters. It reads no file. */
#include <halation.h>
#include <stdio.h>

#include "crt_pack.h"

int main(void) {
  halation_context* context = NULL;
  halation_preset* preset = NULL;
  halation_error* error = halation_context_create(NULL, &context);
  if (error == NULL)
    error = halation_preset_open_pack(context, crt_pack, crt_pack_size, NULL, &preset);
  const int status = error == NULL ? 0 : 1;
  if (error == NULL) {
    printf("A pack of %zu bytes\n", crt_pack_size);
    for (size_t i = 0; i < halation_preset_parameter_count(preset); ++i)
      puts(halation_preset_parameter(preset, i)->label);
  } else {
    fputs(halation_error_diagnostic(error)->text, stderr);
  }
  halation_error_free(error);
  halation_preset_free(preset);
  halation_context_free(context);
  return status;
}
