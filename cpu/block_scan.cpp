#include "cpu/block_scan.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "core/base/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/block_scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "cpu/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace causalfold::cpu::HWY_NAMESPACE {

using State = BlockScanner::State;
constexpr Index block = BlockScanner::block_size;
constexpr Index panel_width = CoarsePoints::panel_width;
constexpr hn::CappedTag<std::int32_t, panel_width / 2> d;
constexpr Index lanes = hn::MaxLanes(d);
constexpr Index strip_rows = lanes == 16 ? 8 : 4;  // As many sums as the registers hold.
using Vector = hn::Vec<decltype(d)>;

/// A lane's sum over pairs of coordinates: of products, or of absolute differences.
template <Norm Kind>
struct PairSum {
  Vector even = hn::Zero(d);
  Vector odd = hn::Zero(d);

  HWY_INLINE void add(const std::int16_t* query_pair, const std::int16_t* reference_pairs) {
#if HWY_TARGET == HWY_SCALAR
    for (int i = 0; i < 2; ++i) {
      even += hn::Set(d, Kind == Norm::euclidean ? query_pair[i] * reference_pairs[i]
                                                 : std::abs(query_pair[i] - reference_pairs[i]));
    }
#else
    constexpr hn::Repartition<std::int16_t, decltype(d)> halves;
    std::int32_t bits = 0;
    std::memcpy(&bits, query_pair, sizeof bits);
    const auto query = hn::BitCast(halves, hn::Set(d, bits));
    const auto references = hn::Load(halves, reference_pairs);
    even = Kind == Norm::euclidean ? hn::ReorderWidenMulAccumulate(d, query, references, even, odd)
                                   : hn::ReorderWidenMulAccumulate(d, hn::Abs(query - references),
                                                                   hn::Set(halves, 1), even, odd);
#endif
  }
  [[nodiscard]] HWY_INLINE Vector total() const { return hn::RearrangeToOddPlusEven(even, odd); }
};

/// Takes the references that a query's limit lets through.
template <Norm Kind>
struct Selector {
  State* state;
  Shortlists* shortlists;

  HWY_INLINE void offer(Node query, Node reference, std::int32_t coarse) const {
    if (state->search->reference_groups[reference] == state->search->query_groups[query]) return;
    // The coarse distance to an outlier that was drawn in is no upper bound.
    if (!shortlists->is_used(query) || state->references.is_drawn_in(reference))
      return measure(query, std::array{Shortlists::Candidate{coarse, reference}});
    std::int32_t* least = shortlists->least(query);
    for (Index i = round_up(shortlists->k(), lanes) - lanes; i >= 0; i -= lanes) {
      const Vector lower = hn::Min(hn::LoadU(d, least + i), hn::Set(d, coarse));
      hn::StoreU(hn::Max(hn::LoadU(d, least + i - 1), lower), d, least + i);
    }
    std::int32_t& limit = state->limits[query];
    limit = std::min(limit, state->limit_beside(least[shortlists->k() - 1]));
    if (shortlists->add(query, {coarse, reference}) && shortlists->narrow(query, limit))
      settle(query);
  }

  HWY_NOINLINE void settle(Node query) const {
    shortlists->narrow(query, state->limits[query]);
    measure(query, shortlists->candidates(query));
    shortlists->narrow(query, -1);
  }

  HWY_NOINLINE void measure(Node query, std::span<const Shortlists::Candidate> candidates) const {
    const NeighborSearch& search = *state->search;
    NeighborList list(search, query);
    for (const auto& [coarse, reference] : candidates) {
      list.offer(reference,
                 reduced_distance<Kind>(search.queries.row(query), search.references.row(reference),
                                        search.queries.dims));
    }
    state->limits[query] = std::min(state->limits[query], state->coarse_limit(list.limit()));
  }
};

/// The coarse distances of a few queries to a block of references that starts on a panel.
template <Norm Kind>
class Strip {
 public:
  Strip(Selector<Kind> selector, Range references, Index first)
      : selector_(selector),
        references_(references),
        first_(first),
        width_(std::min(block, round_up(references.end, panel_width) - first)) {}

  HWY_NOINLINE void compute(std::span<const Node> queries) {
    const CoarsePoints& points = selector_.state->references;
    const Index pairs = points.pairs();
    std::array<const std::int16_t*, strip_rows> rows{};
    std::array<std::int32_t, strip_rows> lengths{};
    for (Index i = 0; i < strip_rows; ++i) {
      const Node query = queries[std::min(i, std::ssize(queries) - 1)];
      rows[i] = selector_.state->queries().row(query);
      lengths[i] = selector_.state->queries().squared_lengths()[query];
    }
    for (Index col = 0; col < width_; col += 2 * lanes) {
      const std::int16_t* panel = points.in_panel(first_ + col);
      std::array<std::array<PairSum<Kind>, 2>, strip_rows> sums{};
      for (Index pair = 0; pair < pairs; ++pair, panel += 2 * panel_width) {
        HWY_UNROLL(8)
        for (Index i = 0; i < strip_rows; ++i) {
          sums[i][0].add(rows[i] + 2 * pair, panel);
          sums[i][1].add(rows[i] + 2 * pair, panel + 2 * lanes);
        }
      }
      HWY_UNROLL(16)
      for (Index part = 0; part < 2 * strip_rows; ++part) {
        const Index at = col + part % 2 * lanes;
        Vector sum = sums[part / 2][part % 2].total();
        if (Kind == Norm::euclidean) {
          sum = hn::Load(d, points.squared_lengths() + first_ + at) +
                hn::Set(d, lengths[part / 2]) - sum - sum;
        }
        hn::Store(sum, d, &values_[part / 2][at]);
      }
    }
  }

  /// Offers a row's references to its query.
  HWY_INLINE void select(Index row, Node query) {
    const std::int32_t* values = values_[row].data();
    std::int32_t& limit = selector_.state->limits[query];
    Vector least = hn::Load(d, values);
    for (Index col = lanes; col < width_; col += lanes)
      least = hn::Min(least, hn::Load(d, values + col));
    if (hn::AllTrue(d, least > hn::Set(d, limit))) return;

    const auto offer_between = [&](std::int32_t above, std::int32_t up_to) {
      const auto is_wanted = [&](Index col) {
        const Vector found = hn::Load(d, values + col);
        return hn::AndNot(found > hn::Set(d, std::min(up_to, limit)), found > hn::Set(d, above));
      };
      for_each_column(is_wanted, [&](Index col) {
        if (first_ + col >= references_.first && first_ + col < references_.end)
          selector_.offer(query, static_cast<Node>(first_ + col), values[col]);
      });
    };
    // An empty list would take nearly everything, so it gets the likely winners first.
    const std::int32_t likely =
        limit == INT32_MAX ? likely_limit(values, selector_.shortlists->k()) : -1;
    if (likely >= 0) offer_between(-1, likely);
    if (likely < limit) offer_between(likely, INT32_MAX);
  }

  /// Offers a row's query, as a reference, to the columns' references as queries.
  HWY_INLINE void select_transposed(Index row, Node reference) {
    const std::int32_t* limits = selector_.state->limits.data() + first_;
    const std::int32_t* values = values_[row].data();
    for_each_column(
        [&](Index col) { return hn::Not(hn::Load(d, values + col) > hn::LoadU(d, limits + col)); },
        [&](Index col) {
          selector_.offer(static_cast<Node>(first_ + col), reference, values[col]);
        });
  }

 private:
  /// A panel at a time, since a branch for each vector would often be mispredicted.
  template <class Mask, class Visit>
  HWY_INLINE void for_each_column(const Mask& mask_at, const Visit& visit) const {
    for (Index first = 0; first < width_; first += panel_width) {
      std::uint64_t bits = 0;
      HWY_UNROLL(8)
      for (Index col = 0; col < panel_width; col += lanes)
        bits |= bits_of(d, mask_at(first + col)) << col;
      for (; bits != 0; bits &= bits - 1) visit(first + std::countr_zero(bits));
    }
  }

  /// About the least value that `wanted` references are within, judged by a few.
  [[nodiscard]] std::int32_t likely_limit(const std::int32_t* values, Index wanted) const {
    constexpr Index size = 32;
    const Index rank = wanted * size / width_ + 1;
    if (rank >= size / 2 || width_ < 2 * size) return -1;
    std::array<std::int32_t, size> sample{};
    for (Index i = 0; i < size; ++i) sample[i] = values[i * width_ / size];
    std::ranges::nth_element(sample, sample.begin() + rank);
    return sample[rank];
  }

  HWY_ALIGN std::array<std::array<std::int32_t, block>, strip_rows> values_;
  Selector<Kind> selector_;
  Range references_;
  Index first_;
  Index width_;
};

template <Norm Kind>
HWY_INLINE void scan_with(Selector<Kind> selector, std::span<const Node> queries, Range references,
                          bool both_ways) {
  for (Index first = references.first / panel_width * panel_width; first < references.end;
       first += block) {
    Strip<Kind> strip(selector, references, first);
    for (Index i = 0; i < std::ssize(queries); i += strip_rows) {
      const auto rows = queries.subspan(i, std::min(strip_rows, std::ssize(queries) - i));
      strip.compute(rows);
      for (Index row = 0; row < std::ssize(rows); ++row) {
        strip.select(row, rows[row]);
        if (both_ways) strip.select_transposed(row, rows[row]);
      }
    }
  }
}

HWY_FLATTEN void scan_blocks(State& state, Shortlists& shortlists, std::span<const Node> queries,
                             Range references, bool both_ways) {
  if (state.frame.norm == Norm::euclidean) {
    scan_with<Norm::euclidean>({&state, &shortlists}, queries, references, both_ways);
  } else {
    scan_with<Norm::manhattan>({&state, &shortlists}, queries, references, both_ways);
  }
}

void settle_queries(State& state, Shortlists& shortlists, Range queries) {
  for (const Node query : queries.indices()) {
    state.frame.norm == Norm::euclidean
        ? Selector<Norm::euclidean>{&state, &shortlists}.settle(query)
        : Selector<Norm::manhattan>{&state, &shortlists}.settle(query);
  }
}

}  // namespace causalfold::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace causalfold::cpu {

HWY_EXPORT(scan_blocks);
HWY_EXPORT(settle_queries);

namespace {

BlockScanner::State make_state(const NeighborSearch& search, const Resources& resources) {
  const PointSet& queries = search.queries;
  resources.require(
      bytes_of<std::int16_t>((2 * search.references.count + queries.count) * queries.dims),
      "the search for neighbors", "keep fewer variables with --top-variable");
  const CoarseFrame frame(search.norm, search.references);
  BlockScanner::State state{&search, frame, {frame, search.references, true, resources.threads}};
  if (queries.rows != search.references.rows || queries.count > search.references.count) {
    state.other_queries.emplace(frame, queries, false, resources.threads);
  }
  state.limits.resize(round_up(queries.count, CoarsePoints::panel_width), -1);
  parallel_for(resources.threads, queries.count, 4096, [&](Index query) {
    state.limits[query] = state.coarse_limit(NeighborList(search, query).limit());
  });
  return state;
}

}  // namespace

BlockScanner::BlockScanner(const NeighborSearch& search, const Resources& resources)
    : state_(make_state(search, resources)), resources_(resources) {}

Shortlists BlockScanner::begin(Range queries) const {
  constexpr Index longest = 128;  // Beyond that, they gain too little for their memory.
  const auto size_of = [&](Index query) { return NeighborList(*state_.search, query).size(); };
  const Index size = queries.size() > 0 ? size_of(queries.first) : 0;
  const Index k =
      size <= longest && resources_.has_room(Shortlists::bytes(queries.size(), size)) ? size : 0;
  Shortlists shortlists(queries, k);
  for (const Node query : queries.indices())
    shortlists.open(query, k > 0 && size_of(query) == k && !state_.queries().is_drawn_in(query));
  return shortlists;
}

void BlockScanner::finish(Range queries, Shortlists& shortlists) {
  HWY_DYNAMIC_DISPATCH(settle_queries)(state_, shortlists, queries);
}

void BlockScanner::scan(std::span<const Node> queries, Range references, Shortlists& shortlists) {
  HWY_DYNAMIC_DISPATCH(scan_blocks)(state_, shortlists, queries, references, false);
}

void BlockScanner::scan_both_ways(Range rows, Range cols, Shortlists& shortlists) {
  HWY_DYNAMIC_DISPATCH(scan_blocks)(state_, shortlists, rows.indices(), cols, true);
}

}  // namespace causalfold::cpu
#endif
