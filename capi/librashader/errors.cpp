#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>

#include "support.hpp"

namespace libra {
namespace {

constexpr std::pair<std::string_view, Errno> kCodes[] = {
    {"bad-argument", Errno::InvalidParameter},
    {"unknown-parameter", Errno::ShaderParameter},
    {"no-version", Errno::Preprocess},
    {"missing-stage", Errno::Preprocess},
    {"bad-include", Errno::Preprocess},
    {"include-cycle", Errno::Preprocess},
    {"bad-pragma", Errno::Preprocess},
    {"parameter-conflict", Errno::Preprocess},
    {"bad-image", Errno::Runtime},
    {"gpu-error", Errno::Runtime},
    {"out-of-memory", Errno::Runtime},
};

}  // namespace

Error* out_of_memory() {
  static Error error{Errno::Unknown, "out of memory"};
  return &error;
}

void check(halation_error* error, Errno usual) {
  if (error == nullptr) return;
  const std::unique_ptr<halation_error, Freeing<halation_error, halation_error_free>> owned(error);
  const halation_diagnostic& diagnostic = *halation_error_diagnostic(error);
  Error thrown{usual, diagnostic.text};
  thrown.message.pop_back();  // The line break.
  for (const auto& [code, number] : kCodes) {
    if (code == diagnostic.code) thrown.code = number;
  }
  throw std::move(thrown);
}

}  // namespace libra

using namespace libra;

std::size_t libra_instance_abi_version() { return kAbiVersion; }
std::size_t libra_instance_api_version() { return kApiVersion; }

Errno libra_error_errno(Error* error) { return error != nullptr ? error->code : Errno::Unknown; }

std::int32_t libra_error_print(Error* error) {
  if (error == nullptr) return 1;
  std::puts(error->message.c_str());
  return 0;
}

std::int32_t libra_error_free(Error** error) {
  if (error == nullptr || *error == nullptr) return 1;
  if (*error != out_of_memory()) delete *error;
  *error = nullptr;
  return 0;
}

std::int32_t libra_error_write(Error* error, char** out) {
  if (error == nullptr || out == nullptr) return 1;
  *out = strdup(error->message.c_str());
  return *out == nullptr ? 1 : 0;
}

std::int32_t libra_error_free_string(char** out) {
  if (out == nullptr || *out == nullptr) return 1;
  std::free(*out);
  *out = nullptr;
  return 0;
}
