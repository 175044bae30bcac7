// Most references that enter a list leave it again. So a query only notes its candidates, while
// their coarse distances narrow its limit, and the exact distances are left to the few that remain.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "core/base/large_array.hpp"

namespace causalfold::cpu {

struct Range {
  Index first;
  Index end;

  [[nodiscard]] Index size() const { return end - first; }
  [[nodiscard]] std::vector<Node> indices() const {
    std::vector<Node> all(size());
    std::iota(all.begin(), all.end(), first);
    return all;
  }
};

class Shortlists {
 public:
  struct Candidate {
    std::int32_t coarse;
    Node reference;
  };

  Shortlists(Range queries, Index k)
      : queries_(queries),
        k_(k),
        counts_(queries.size()),
        candidates_(queries.size() * capacity()),
        least_(queries.size() * stride()) {}

  [[nodiscard]] static Index bytes(Index queries, Index k) { return queries * (20 * k + 128); }

  [[nodiscard]] Index k() const { return k_; }

  /// Call first for each query. One that is not `used` has its references offered at once.
  void open(Node query, bool used) {
    counts_[query - queries_.first] = used ? 0 : -1;
    std::fill_n(least(query), stride() - 1, INT32_MAX);
  }
  [[nodiscard]] bool is_used(Node query) const { return counts_[query - queries_.first] >= 0; }

  /// The least coarse distances so far, ascending, in whole vectors. A zero stands before them.
  [[nodiscard]] std::int32_t* least(Node query) {
    return least_.data() + (query - queries_.first) * stride() + 1;
  }

  [[nodiscard]] std::span<Candidate> candidates(Node query) {
    const Index slot = query - queries_.first;
    return {candidates_.data() + slot * capacity(),
            static_cast<std::size_t>(std::max(counts_[slot], 0))};
  }

  /// True if that filled the shortlist.
  bool add(Node query, Candidate candidate) {
    const Index slot = query - queries_.first;
    candidates_[slot * capacity() + counts_[slot]] = candidate;
    return ++counts_[slot] == capacity();
  }

  /// Drops the candidates beyond the limit. True if that left little room.
  bool narrow(Node query, std::int32_t limit) {
    const std::span<Candidate> all = candidates(query);
    std::int32_t kept = 0;
    for (const Candidate candidate : all) {
      all[kept] = candidate;
      kept += static_cast<std::int32_t>(candidate.coarse <= limit);
    }
    if (!all.empty()) counts_[query - queries_.first] = kept;
    return Index{4} * kept > 3 * capacity();
  }

 private:
  [[nodiscard]] Index capacity() const { return k_ > 0 ? 2 * k_ + 8 : 0; }
  [[nodiscard]] Index stride() const { return round_up(k_, 16) + 1; }

  Range queries_;
  Index k_;
  std::vector<std::int32_t> counts_;
  LargeArray<Candidate> candidates_;
  LargeArray<std::int32_t> least_;
};

}  // namespace causalfold::cpu
