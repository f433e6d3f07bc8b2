/* Takes each preset named on standard input to reflected GLSL 450, with the cache on and without
 * textures: the same work as peer/src/main.rs. Prints how many loaded. An argument sets the jobs.
 */
#include <halation.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { kMostPresets = 1 << 14 };

int main(int count, char** words) {
  static char text[1 << 22];
  static const char* paths[kMostPresets];
  size_t presets = 0;
  text[fread(text, 1, sizeof text - 1, stdin)] = '\0';
  for (char* line = strtok(text, "\n"); line != NULL && presets < kMostPresets;
       line = strtok(NULL, "\n"))
    paths[presets++] = line;

  const char* target = "glsl:450";
  const halation_context_options options = {
      .size = sizeof options, .jobs = count > 1 ? (uint32_t)strtoul(words[1], NULL, 10) : 0};
  const halation_batch batch = {.size = sizeof batch,
                                .paths = paths,
                                .path_count = presets,
                                .targets = &target,
                                .target_count = 1,
                                .no_baking = true};
  halation_context* context = NULL;
  halation_compiled* compiled = NULL;
  size_t failed = 0;
  halation_error* error = halation_context_create(&options, &context);
  if (error == NULL) {
    error = presets == 1 ? halation_load(context, paths[0], target, NULL, NULL, &compiled)
                         : halation_precompile(context, &batch, &failed);
  }
  if (error != NULL) {
    fputs(halation_error_diagnostic(error)->text, stderr);
    return 1;
  }
  printf("%zu\n", presets - failed);
  halation_compiled_free(compiled);
  halation_context_free(context);
  return 0;
}
