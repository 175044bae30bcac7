#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/base/resources.hpp"
#include "core/kernels/neighbor_list.hpp"
#include "cpu/coarse_points.hpp"
#include "cpu/shortlists.hpp"

namespace causalfold::cpu {

/// Offers references to queries: a few rows of coarse distances at a time, and from those, while
/// they are in the cache, the ones that might enter a list. Threads must not share a query.
class BlockScanner {
 public:
  static constexpr Index block_size = 256;

  BlockScanner(const NeighborSearch& search, const Resources& resources);

  /// For the scans of some queries, whose lists are right only after `finish`.
  [[nodiscard]] Shortlists begin(Range queries) const;
  void finish(Range queries, Shortlists& shortlists);

  void scan(std::span<const Node> queries, Range references, Shortlists& shortlists);

  /// Where the queries are the references. Takes two blocks that start on panels.
  void scan_both_ways(Range rows, Range cols, Shortlists& shortlists);

  /// What the kernels work on.
  struct State {
    const NeighborSearch* search;
    CoarseFrame frame;
    CoarsePoints references;
    std::optional<CoarsePoints> other_queries;
    std::vector<std::int32_t> limits;  ///< For each query: no larger coarse distance can enter.

    [[nodiscard]] const CoarsePoints& queries() const {
      return other_queries ? *other_queries : references;
    }

    [[nodiscard]] std::int32_t coarse_limit(double limit) const {
      return limit < 0 ? -1 : reduced(length_of(limit) * frame.scale + error());
    }

    /// Once enough references, none of them drawn in, are within this coarse distance.
    [[nodiscard]] std::int32_t limit_beside(std::int32_t coarse) const {
      return reduced(length_of(coarse) + 2 * error());
    }

   private:
    [[nodiscard]] double error() const { return references.error() + queries().error() + 0.01; }
    [[nodiscard]] double length_of(double distance) const {
      return frame.norm == Norm::euclidean ? std::sqrt(distance) : distance;
    }
    [[nodiscard]] std::int32_t reduced(double length) const {
      return static_cast<std::int32_t>(
          std::min<double>(frame.norm == Norm::euclidean ? length * length : length, INT32_MAX));
    }
  };

 private:
  State state_;
  Resources resources_;
};

}  // namespace causalfold::cpu
