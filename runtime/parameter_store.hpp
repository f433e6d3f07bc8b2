#pragma once

#include <atomic>
#include <span>
#include <unordered_map>

#include "halation/chain.hpp"

namespace halation::runtime {

/// The current values of a compiled preset's parameters. A player shares it with the chain that
/// draws the preset. Any thread may use it at any time, and no call takes a lock.
class ParameterStore {
 public:
  explicit ParameterStore(Chain::Compiled compiled);

  bool contains(std::string_view name) const { return indices_.contains(name); }
  Result<float> get(std::string_view name) const;
  Result<> set(std::string_view name, float value);
  /// Takes the values of `parameters`, which must be the preset's own, in its order.
  void set_all(std::span<const Parameter> parameters);
  float operator[](std::size_t i) const { return values_[i].load(std::memory_order_relaxed); }

 private:
  Result<std::size_t> index_of(std::string_view name) const;

  Chain::Compiled compiled_;
  std::unordered_map<std::string_view, std::size_t> indices_;
  std::vector<std::atomic<float>> values_;
};

}  // namespace halation::runtime
