#include "runtime/optimizer/min_cut.hpp"

#include <algorithm>

namespace halation::runtime::optimizer {

FlowNetwork::Vertex FlowNetwork::add_vertex() {
  edges_from_.emplace_back();
  return static_cast<Vertex>(edges_from_.size() - 1);
}

void FlowNetwork::add_edge(Vertex from, Vertex to, std::int64_t capacity) {
  edges_from_[from].push_back(static_cast<std::uint32_t>(edges_.size()));
  edges_.push_back({to, capacity});
  edges_from_[to].push_back(static_cast<std::uint32_t>(edges_.size()));
  edges_.push_back({from, 0});
}

void FlowNetwork::measure_distances() {
  distances_.assign(edges_from_.size(), -1);
  distances_[kSink] = 0;
  std::vector<Vertex> queue{kSink};
  for (std::size_t i = 0; i < queue.size(); ++i) {
    for (const std::uint32_t edge : edges_from_[queue[i]]) {
      const Vertex before = edges_[edge].to;
      if (edges_[edge ^ 1].room == 0 || distances_[before] >= 0) continue;
      distances_[before] = distances_[queue[i]] + 1;
      queue.push_back(before);
    }
  }
}

std::int64_t FlowNetwork::push(Vertex from, std::int64_t most) {
  if (from == kSink) return most;
  std::int64_t pushed = 0;
  for (std::size_t& next = next_edges_[from]; next < edges_from_[from].size(); ++next) {
    const std::uint32_t number = edges_from_[from][next];
    Edge& edge = edges_[number];
    if (edge.room == 0 || distances_[edge.to] != distances_[from] - 1) continue;
    const std::int64_t flow = push(edge.to, std::min(most - pushed, edge.room));
    edge.room -= flow;
    edges_[number ^ 1].room += flow;
    if ((pushed += flow) == most) break;
  }
  return pushed;
}

std::vector<bool> FlowNetwork::cut(Budget& budget) {
  for (measure_distances(); distances_[kSource] >= 0 && budget.spend(2 * edges_.size());
       measure_distances()) {
    next_edges_.assign(edges_from_.size(), 0);
    push(kSource, kUnlimited);
  }
  std::vector<bool> is_near_source;
  for (const int distance : distances_) is_near_source.push_back(distance < 0);
  return is_near_source;
}

}  // namespace halation::runtime::optimizer
