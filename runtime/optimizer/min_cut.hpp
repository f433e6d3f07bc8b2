// Dinic's algorithm for the minimum cut of a flow network.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/optimizer/budget.hpp"

namespace halation::runtime::optimizer {

class FlowNetwork {
 public:
  using Vertex = std::uint32_t;
  static constexpr Vertex kSource = 0;
  static constexpr Vertex kSink = 1;
  static constexpr std::int64_t kUnlimited = std::int64_t{1} << 50;

  Vertex add_vertex();
  void add_edge(Vertex from, Vertex to, std::int64_t capacity);

  /// Says for each vertex whether it is on the source's side of the minimum cut that leaves the
  /// most vertices there. The cut is of no use once the budget is spent.
  std::vector<bool> cut(Budget& budget);

 private:
  // Each edge is followed by its reverse.
  struct Edge {
    Vertex to;
    std::int64_t room;
  };

  void measure_distances();
  std::int64_t push(Vertex from, std::int64_t most);

  std::vector<Edge> edges_;
  std::vector<std::vector<std::uint32_t>> edges_from_{2};
  std::vector<int> distances_;  // A vertex with no path to the sink has -1.
  std::vector<std::size_t> next_edges_;
};

}  // namespace halation::runtime::optimizer
