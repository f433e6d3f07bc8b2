#include "capi/boundary.hpp"

#include "core/limits.hpp"

namespace halation::capi {
namespace {

constexpr halation_diagnostic kOutOfMemory{HALATION_ERROR,
                                           -1,
                                           "out-of-memory",
                                           "out of memory",
                                           {"", 0},
                                           "",
                                           nullptr,
                                           0,
                                           "halation: error: out of memory [out-of-memory]\n",
                                           true,
                                           0};

halation_location view_of(const Location& location) {
  return {location.file.c_str(), location.line};
}

}  // namespace

DiagnosticView::DiagnosticView(Diagnostic diagnostic)
    : diagnostic_(std::move(diagnostic)), text_(to_string(diagnostic_)) {
  for (const Location& step : diagnostic_.chain) chain_.push_back(view_of(step));
  view_ = {number(diagnostic_.severity),
           diagnostic_.pass,
           diagnostic_.code.c_str(),
           diagnostic_.message.c_str(),
           view_of(diagnostic_.location),
           diagnostic_.source_line.c_str(),
           chain_.data(),
           chain_.size(),
           text_.c_str(),
           is_system_fault(diagnostic_),
           static_cast<std::size_t>(diagnostic_.column)};
}

// This is a sentinel: callers compare its address, and never read through it.
halation_error* out_of_memory() {
  return reinterpret_cast<halation_error*>(const_cast<halation_diagnostic*>(&kOutOfMemory));
}

halation_error* make_error(const Diagnostic& diagnostic) { return new halation_error(diagnostic); }

Result<std::vector<std::string>> read_strings(const char* const* strings, std::size_t count) {
  std::vector<std::string> copies;
  for (std::size_t i = 0; i < count; ++i) {
    if (strings == nullptr || strings[i] == nullptr)
      return error(Code::BadArgument, "a list holds fewer strings than its count says");
    copies.emplace_back(strings[i]);
  }
  return copies;
}

Result<std::string> read_bytes(const void* bytes, std::size_t size) {
  REQUIRE_GIVEN(bytes);
  if (size > limits::kPackBytes)
    return error(Code::Limit, "{} bytes are more than the limit of {} MiB", size,
                 limits::kPackBytes / limits::kMebibyte);
  return std::string(static_cast<const char*>(bytes), size);
}

HandleResult<halation_strings> make_strings(Result<std::vector<std::string>> strings) {
  if (!strings) return strings.error();
  return std::make_unique<halation_strings>(halation_strings{*std::move(strings)});
}

}  // namespace halation::capi

using namespace halation::capi;

const halation_diagnostic* halation_error_diagnostic(const halation_error* error) {
  if (error == out_of_memory()) return &kOutOfMemory;
  return error != nullptr ? error->get() : nullptr;
}

void halation_error_free(halation_error* error) {
  if (error != out_of_memory()) delete error;
}

size_t halation_strings_count(const halation_strings* strings) {
  return strings != nullptr ? strings->items.size() : 0;
}

const char* halation_strings_at(const halation_strings* strings, size_t index) {
  return index < halation_strings_count(strings) ? strings->items[index].c_str() : nullptr;
}

void halation_strings_free(halation_strings* strings) { delete strings; }
