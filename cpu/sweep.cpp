#include "cpu/sweep.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <numeric>

#include "core/backend/correlations.hpp"
#include "core/base/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/sweep.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "cpu/lanes-inl.hpp"

#ifndef CAUSALFOLD_CPU_SWEEP_TYPES
#define CAUSALFOLD_CPU_SWEEP_TYPES
namespace causalfold::cpu {

constexpr Index word_bits = 64;
constexpr Index words_per_panel = CoarseMatrix::panel_width / word_bits;

struct StrongestNeighbors {
  static constexpr int capacity = 16;
  int count = 0;
  std::array<Node, capacity> nodes{};
  std::array<Separator, capacity> separators{};
};

}  // namespace causalfold::cpu
#endif

HWY_BEFORE_NAMESPACE();
namespace causalfold::cpu::HWY_NAMESPACE {

/// Any neighbors would be valid, so this settles for the strongest in each of a few classes of
/// columns, which takes one vector maximum and no heap.
void find_strongest(const CoarseMatrix& matrix, Node x, double cutoff, StrongestNeighbors& out) {
  constexpr Index classes = 64;
  constexpr Index groups_per_panel = CoarseMatrix::panel_width / classes;
  constexpr hn::CappedTag<Coarse, classes> d;
  constexpr Index lanes = hn::MaxLanes(d);
  HWY_ALIGN std::array<Coarse, classes> strengths{};
  HWY_ALIGN std::array<std::uint16_t, classes> groups{};  // Of the columns that hold them.
  for (Index group = 0; group < matrix.panels() * groups_per_panel; ++group) {
    const Coarse* values =
        matrix.segment(x, group / groups_per_panel) + group % groups_per_panel * classes;
    for (Index c = 0; c < classes; c += lanes) {
      constexpr hn::RebindToUnsigned<decltype(d)> du;
      const auto value = hn::Load(d, values + c);
      const auto strength = hn::IfThenElseZero(hn::TestBit(value, hn::Set(d, 1)), hn::Abs(value));
      const auto best = hn::Load(d, &strengths[c]);
      hn::Store(hn::Max(best, strength), d, &strengths[c]);
      hn::Store(hn::IfThenElse(hn::RebindMask(du, strength > best), hn::Set(du, group),
                               hn::Load(du, &groups[c])),
                du, &groups[c]);
    }
  }
  std::array<std::pair<int, Node>, classes> ranked{};
  for (Index c = 0; c < classes; ++c) ranked[c] = {strengths[c], groups[c] * classes + c};
  std::ranges::nth_element(ranked, ranked.begin() + StrongestNeighbors::capacity, std::greater{});
  for (const auto& [strength, k] : std::span(ranked).first(StrongestNeighbors::capacity)) {
    if (strength == 0) continue;
    out.nodes[out.count] = k;
    out.separators[out.count++] = make_separator(matrix(x, k), cutoff);
  }
}

/// Sets the bit of each y in a panel that depends on x and that no `surely_separates` removes.
void sweep_segment(const CoarseMatrix& matrix, Node x, Index panel,
                   const StrongestNeighbors& neighbors, std::uint64_t* words) {
  constexpr hn::ScalableTag<float> d;
  constexpr hn::RebindToSigned<decltype(d)> di;
  constexpr hn::Rebind<Coarse, decltype(d)> dc;
  constexpr Index lanes = hn::MaxLanes(d);

  std::array<const Coarse*, StrongestNeighbors::capacity> rows{};
  for (int i = 0; i < neighbors.count; ++i) rows[i] = matrix.segment(neighbors.nodes[i], panel);
  const Coarse* own = matrix.segment(x, panel);
  const auto unit = hn::Set(d, coarse_unit);
  for (Index first = 0; first < CoarseMatrix::panel_width; first += lanes) {
    const auto coarse = hn::PromoteTo(di, hn::Load(dc, own + first));
    const auto dependent = hn::RebindMask(d, hn::TestBit(coarse, hn::Set(di, 1)));
    if (hn::AllFalse(d, dependent)) continue;
    const auto xy = hn::ConvertTo(d, coarse) * unit;
    auto least_gap = hn::Zero(d);
    for (int i = 0; i < neighbors.count; ++i) {
      const Separator& k = neighbors.separators[i];
      const auto yk = hn::ConvertTo(d, hn::PromoteTo(di, hn::Load(dc, rows[i] + first))) * unit;
      const auto covariance =
          hn::Abs(hn::NegMulAdd(hn::Set(d, k.correlation), yk, xy)) + hn::Set(d, covariance_error);
      const auto variance = hn::NegMulAdd(yk, yk, hn::Set(d, 1 - variance_error));
      const auto gap = hn::NegMulAdd(hn::Set(d, k.allowance), variance, covariance * covariance);
      least_gap = hn::Min(least_gap, gap);
    }
    words[first / word_bits] |= bits_of(d, hn::And(dependent, least_gap >= hn::Zero(d)))
                                << (first % word_bits);
  }
}

}  // namespace causalfold::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace causalfold::cpu {

HWY_EXPORT(find_strongest);
HWY_EXPORT(sweep_segment);

namespace {

constexpr Index variables_per_task = 64;

Index words_per_row(Index variables) {
  return ceil_divide(variables, CoarseMatrix::panel_width) * words_per_panel;
}

/// Bit (x, y) is set while none of x's strongest neighbors separates the dependent pair.
class Survivors {
 public:
  explicit Survivors(Node variables)
      : stride_(words_per_row(variables)), words_(variables * stride_) {}

  std::uint64_t* panel_words(Node x, Index panel) {
    return &words_[x * stride_ + panel * words_per_panel];
  }

  /// Fetches the rows of the other ranks.
  void pool(const ScreenShare& share, Node variables) {
    std::vector<Piece> pieces;
    for (Node x = 0; x < variables; x += RowDeal::block) {
      const std::span words(panel_words(x, 0), std::min(RowDeal::block, variables - x) * stride_);
      pieces.push_back({std::as_writable_bytes(words), share.rows.owner_of(x)});
    }
    share.pool(true, pieces);
  }

  /// Visits each y < x that survives from both sides.
  template <class Visit>
  void for_each_partner(Node x, const Visit& visit) const {
    for (Index word = 0; word * word_bits < x; ++word) {
      for (std::uint64_t rest = words_[x * stride_ + word]; rest != 0; rest &= rest - 1) {
        const auto y = static_cast<Node>(word * word_bits + std::countr_zero(rest));
        if (y < x && (words_[y * stride_ + x / word_bits] >> (x % word_bits) & 1U) != 0) visit(y);
      }
    }
  }

 private:
  Index stride_;
  LargeArray<std::uint64_t> words_;
};

std::vector<PairScan> list_pairs(const CoarseMatrix& matrix, const Survivors& survivors,
                                 const ScreenShare& share, const Resources& resources) {
  std::vector<Index> starts(matrix.variables() + 1);
  parallel_for(resources.threads, matrix.variables(), variables_per_task, [&](Node x) {
    if (!share.rows.is_own(x)) return;
    survivors.for_each_partner(x, [&](Node /*y*/) { ++starts[x + 1]; });
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  require_room_for_pairs(resources, starts.back(), sizeof(PairScan) + sizeof(DependentPair));
  std::vector<PairScan> pairs(starts.back());
  parallel_for(resources.threads, matrix.variables(), variables_per_task, [&](Node x) {
    if (!share.rows.is_own(x)) return;
    survivors.for_each_partner(x, [&](Node y) { pairs[starts[x]++] = {x, y, matrix(x, y)}; });
  });
  return pairs;
}

}  // namespace

Index sweep_bytes(Index variables) {
  return bytes_of<std::uint64_t>(variables * words_per_row(variables)) +
         bytes_of<StrongestNeighbors>(variables);
}

std::vector<PairScan> sweep(const CoarseMatrix& matrix, const ScreenCutoffs& cutoffs,
                            const Resources& resources, Monitor& monitor) {
  const std::optional<double> cutoff = cutoffs.given_one;
  const ScreenShare& share = cutoffs.share;
  const Node variables = matrix.variables();
  std::vector<StrongestNeighbors> neighbors(variables);
  if (cutoff) {
    parallel_for(resources.threads, variables, variables_per_task, [&](Node x) {
      if (!share.rows.is_own(x)) return;
      HWY_DYNAMIC_DISPATCH(find_strongest)(matrix, x, *cutoff, neighbors[x]);
    });
  }
  Survivors survivors(variables);
  parallel_for(resources.threads, matrix.panels() * variables, 4 * variables_per_task,
               [&](Index i) {
                 const auto x = static_cast<Node>(i % variables);
                 const Index panel = i / variables;
                 if (x == 0) monitor.advance(1.0 / static_cast<double>(matrix.panels()));
                 if (!share.rows.is_own(x)) return;
                 HWY_DYNAMIC_DISPATCH(sweep_segment)(matrix, x, panel, neighbors[x],
                                                     survivors.panel_words(x, panel));
               });
  if (share.rows.ranks > 1) survivors.pool(share, variables);
  return list_pairs(matrix, survivors, share, resources);
}

}  // namespace causalfold::cpu
#endif
