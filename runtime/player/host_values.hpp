#pragma once

#include <span>

#include "loader/origin.hpp"
#include "loader/saving/save.hpp"

namespace halation::runtime {

/// The values that the host has set since one `load`. They are kept by name, so each outlasts a
/// version of the shaders that lacks its parameter. Once saved, a value gives way to the file.
class HostValues {
 public:
  void set(std::string_view name, float value);
  /// Returns the value that `set` was last given, unless it was reset since.
  std::optional<float> find(std::string_view name) const;
  /// Forgets every value. `opened` is the version that is shown, if there is one yet.
  void reset(const Preset* opened);

  /// Returns `opened` with these values. `refusals` gets an error for each that it does not take.
  Preset applied_to(const Preset& opened, std::span<const float> reset_values,
                    std::map<std::string, Diagnostic>* refusals = nullptr);

  /// Records that the preset's files hold the values that `saved` had for `names`.
  void mark_saved(const HostValues& saved, std::span<const std::string> names,
                  loader::SaveTo where);

 private:
  struct Choice {
    std::optional<float> value{};  // Without one, the parameter has its reset value.
    std::optional<loader::SaveTo> saved_to{};
    loader::SaveClock::time_point saved_at = loader::SaveClock::time_point::min();
  };

  std::map<std::string, Choice, std::less<>> choices_;
  bool is_reset_due_ = false;  // The next version's file may set values that a reset must override.
};

}  // namespace halation::runtime
