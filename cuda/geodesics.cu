// A block searches from one source, with no return to the host. In each step it relaxes the near
// part of its frontier and carries the far part over (Davidson et al. 2014). What it converges to
// is the least sum along any path, so the bits are those of Dijkstra's method.
#include <algorithm>
#include <array>
#include <bit>

#include "core/kernels/elementary.hpp"
#include "cuda/geodesics.hpp"
#include "cuda/runtime/kernel.cuh"
#include "cuda/runtime/sparse_buffer.hpp"

namespace causalfold::cuda {
namespace {

/// The bits of a distance, which sort as it does.
using Length = std::uint64_t;

/// For the even and the odd steps.
struct Frontiers {
  std::array<int, 2> sizes;
  std::array<Length, 2> nearest;
};

/// For each block, a row of each array; two rows of `queues`.
struct SearchArrays {
  Length* lengths;
  Node* queues;
  int* queued_in;  ///< The last step that put each node on the frontier.
};

class FrontierSearch {
 public:
  __device__ FrontierSearch(const SparseView<Entry>& graph, const SearchArrays& arrays)
      : graph_(graph),
        lengths_(arrays.lengths + blockIdx.x * graph.rows),
        queues_(arrays.queues + blockIdx.x * graph.rows * 2),
        queued_in_(arrays.queued_in + blockIdx.x * graph.rows),
        frontiers_(&block_shared<Frontiers>()) {}

  __device__ void run(Node source, double band) {
    const auto infinite = with_bits_of<Length, double>(INFINITY);
    for (Index node = threadIdx.x; node < graph_.rows; node += blockDim.x) {
      lengths_[node] = node == source ? 0 : infinite;
      queued_in_[node] = -1;
    }
    if (threadIdx.x == 0) {
      queues_[0] = source;
      *frontiers_ = {{1, 0}, {0, infinite}};
    }
    for (step_ = 0;; ++step_) {
      __syncthreads();
      const int side = step_ % 2;
      const int size = frontiers_->sizes[side];
      // Holding nodes back saves work only while there are more of them than threads.
      const double horizon = size <= static_cast<int>(blockDim.x)
                                 ? INFINITY
                                 : with_bits_of<double>(frontiers_->nearest[side]) + band;
      __syncthreads();
      if (size == 0) return;
      if (threadIdx.x == 0) {
        frontiers_->sizes[side] = 0;
        frontiers_->nearest[side] = infinite;
      }
      nearest_ = infinite;
      for (Index i = threadIdx.x; i < size; i += blockDim.x)
        visit(queues_[side * graph_.rows + i], horizon);
      if (nearest_ < infinite) atomic_min(&frontiers_->nearest[1 - side], nearest_);
    }
  }

 private:
  __device__ void visit(Node node, double horizon) {
    const Length own = load_relaxed(&lengths_[node]);
    if (with_bits_of<double>(own) > horizon) {
      enqueue(node, own);
      return;
    }
    for (const Entry edge : graph_.row(node)) {
      const auto through = with_bits_of<Length>(with_bits_of<double>(own) + edge.value);
      Length* known = &lengths_[edge.column];
      if (through < load_relaxed(known) && through < atomic_min(known, through))
        enqueue(edge.column, through);
    }
  }

  __device__ void enqueue(Node node, Length length) {
    const int side = 1 - step_ % 2;
    if (length < nearest_) nearest_ = length;
    if (atomicExch(&queued_in_[node], step_) == step_) return;
    queues_[side * graph_.rows + atomicAdd(&frontiers_->sizes[side], 1)] = node;
  }

  SparseView<Entry> graph_;
  Length* lengths_;
  Node* queues_;
  int* queued_in_;
  Frontiers* frontiers_;
  int step_ = 0;
  Length nearest_ = 0;
};

__global__ void search_from_sources(SparseView<Entry> graph, const Node* sources, double band,
                                    SearchArrays arrays) {
  FrontierSearch(graph, arrays).run(sources[blockIdx.x], band);
}

}  // namespace

void path_lengths(const Device& device, const SparseRows& graph, std::span<const Node> sources,
                  const RowVisitor& visit, const Resources& resources, Monitor& monitor) {
  if (sources.empty()) return;
  const Index nodes = graph.rows();
  double mean_edge = 0;
  for (const Entry& edge : graph.values())
    mean_edge += edge.value / static_cast<double>(graph.values().size());
  // The frontier on a surface is about as long as the root of its points.
  const unsigned threads =
      std::clamp(std::bit_ceil(static_cast<unsigned>(std::sqrt(nodes))), 32U, 512U);

  const Buffer<Index> starts(graph.starts());
  const Buffer<Entry> edges(graph.values());
  const Buffer<Node> device_sources(sources);
  const Index bytes_per_source = nodes * Index{sizeof(Length) + 2 * sizeof(Node) + sizeof(int)};
  const Index batch = items_within(device.scratch_bytes(), bytes_per_source,
                                   std::min(std::ssize(sources), 32 * device.multiprocessors()));
  const Buffer<double> lengths(batch * nodes);
  const Buffer<Node> queues(2 * batch * nodes);
  const Buffer<int> queued_in(batch * nodes);
  resources.require(bytes_of<double>(batch * nodes), "receiving the distances", "use --device cpu");
  Matrix rows(batch, nodes);
  for (Index first = 0; first < std::ssize(sources); first += batch) {
    monitor.throw_if_stopped();
    const Index count = std::min(batch, std::ssize(sources) - first);
    launch(search_from_sources, static_cast<unsigned>(count), threads,
           {starts.data(), edges.data(), nodes}, device_sources.data() + first, mean_edge,
           {reinterpret_cast<Length*>(lengths.data()), queues.data(), queued_in.data()});
    lengths.download(std::span(rows.data(), count * nodes));
    parallel_for(resources.threads, count, 1, [&](Index i) { visit(first + i, rows.row(i)); });
    monitor.advance(static_cast<double>(count));
  }
}

}  // namespace causalfold::cuda
