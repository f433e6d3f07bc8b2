#pragma once

#include "loader/services.hpp"
#include "runtime/device/backend.hpp"

namespace halation::runtime {

/// Keeps a driver's own binaries in the context's cache. Thread-safe.
class DriverCache {
 public:
  /// `driver` must uniquely identify the API, the device and the driver.
  DriverCache(const loader::Services& services, std::string_view driver)
      : cache_(services.cache), driver_(Digest::of(driver)) {}

  /// Returns the key of the binary that the driver makes for a pipeline.
  Digest key_of(const CompiledProgram<AnyTarget>& program, const PipelineState& state) const;

  /// Returns an empty string on a miss.
  std::string get(const Digest& key) const { return cache_->get(key).value_or(""); }

  /// Returns a function that stores a binary in the background. It is empty if the cache is
  /// read-only.
  std::function<void(std::string)> writer_for(const Digest& key) const;

 private:
  std::shared_ptr<cache::Cache> cache_;
  Digest driver_;
};

}  // namespace halation::runtime
