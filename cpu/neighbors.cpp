#include "cpu/neighbors.hpp"

#include <algorithm>
#include <numeric>

#include "core/base/parallel.hpp"
#include "cpu/block_scan.hpp"

namespace causalfold::cpu {
namespace {

constexpr Index block = BlockScanner::block_size;

Range block_at(Index index, Index size, Index count) {
  return {index * size, std::min(count, (index + 1) * size)};
}

/// Each pair of blocks is compared once, for both. No block is in two pairs of one round.
void scan_symmetric(BlockScanner& scanner, const PointSet& points, int threads, Monitor& monitor) {
  constexpr Index cached_values = 200'000;
  constexpr Index panel = CoarsePoints::panel_width;
  const Index size = std::clamp(cached_values / points.dims / panel * panel, 2 * panel, block);
  const Index blocks = ceil_divide(points.count, size);
  const auto at = [&](Index i) { return block_at(i, size, points.count); };
  Shortlists shortlists = scanner.begin({0, points.count});
  parallel_for(threads, blocks, 1,
               [&](Index i) { scanner.scan(at(i).indices(), at(i), shortlists); });
  for (Index round = 0; round < blocks; ++round) {
    monitor.throw_if_stopped();
    parallel_for(threads, blocks, 1, [&](Index i) {
      const Index j = (round + blocks - i) % blocks;
      if (j < i) scanner.scan_both_ways(at(i), at(j), shortlists);
    });
    monitor.advance(static_cast<double>(points.count) / static_cast<double>(blocks));
  }
  parallel_for(threads, blocks, 1, [&](Index i) { scanner.finish(at(i), shortlists); });
}

/// Queries that are stored together probe much the same cells, so each cell is read once for all.
/// First choices go first: the limits that they leave turn most later references away.
void scan_cells(BlockScanner& scanner, const Probes& probes, Range queries,
                Shortlists& shortlists) {
  const Index cells = std::ssize(probes.cell_starts) - 1;
  for (const Range ranks : {Range{0, 1}, Range{1, probes.per_query}}) {
    const auto for_each_probe = [&](const auto& visit) {
      for (Index query = queries.first; query < queries.end; ++query) {
        for (Index rank = ranks.first; rank < ranks.end; ++rank)
          visit(query, probes.cells[query * probes.per_query + rank]);
      }
    };
    std::vector<Index> ends(cells + 1);
    for_each_probe([&](Index /*query*/, Node cell) { ++ends[cell + 1]; });
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    std::vector<Node> askers(ends.back());
    for_each_probe(
        [&](Index query, Node cell) { askers[ends[cell]++] = static_cast<Node>(query); });
    for (Index cell = 0, first = 0; cell < cells; first = ends[cell++]) {
      if (ends[cell] == first) continue;
      scanner.scan(std::span(askers).subspan(first, ends[cell] - first),
                   {probes.cell_starts[cell], probes.cell_starts[cell + 1]}, shortlists);
    }
  }
}

}  // namespace

void search_tree(const NeighborSearch& search, const TreeView& tree, int threads,
                 Monitor& monitor) {
  constexpr Index chunk = 1024;
  with_norm_and_dims(search, [&]<Norm Kind, int Dims>() {
    parallel_for(threads, ceil_divide(search.queries.count, chunk), 1, [&](Index task) {
      monitor.throw_if_stopped();
      const Range queries = block_at(task, chunk, search.queries.count);
      for (Index query = queries.first; query < queries.end; ++query)
        walk_tree<Kind, Dims>(search, tree, query);
      monitor.advance(static_cast<double>(queries.size()));
    });
  });
}

void search_blocks(const NeighborSearch& search, const Probes* probes, const Resources& resources,
                   Monitor& monitor) {
  const Index count = search.queries.count;
  const int threads = resources.threads;
  BlockScanner scanner(search, resources);
  if (probes == nullptr && search.queries.rows == search.references.rows &&
      count == search.references.count) {
    scan_symmetric(scanner, search.queries, threads, monitor);
    return;
  }
  const Index chunk = std::clamp<Index>(ceil_divide(count, Index{2} * threads), 16,
                                        probes != nullptr ? 4 * block : block);
  parallel_for(threads, ceil_divide(count, chunk), 1, [&](Index task) {
    monitor.throw_if_stopped();
    const Range queries = block_at(task, chunk, count);
    Shortlists shortlists = scanner.begin(queries);
    if (probes != nullptr) {
      scan_cells(scanner, *probes, queries, shortlists);
    } else {
      scanner.scan(queries.indices(), {0, search.references.count}, shortlists);
    }
    scanner.finish(queries, shortlists);
    monitor.advance(static_cast<double>(queries.size()));
  });
}

}  // namespace causalfold::cpu
