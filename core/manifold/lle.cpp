#include "core/manifold/lle.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/backend/extent.hpp"
#include "core/base/input_rows.hpp"
#include "core/base/random.hpp"
#include "core/base/require.hpp"
#include "core/base/standardize.hpp"
#include "core/base/wording.hpp"
#include "core/manifold/alignment.hpp"
#include "core/manifold/bridges.hpp"
#include "core/manifold/exact_search.hpp"
#include "core/manifold/intruders.hpp"

namespace causalfold {
namespace {

constexpr Index most_landmarks = 20'000;

void validate(const PointData& data, const LleOptions& options) {
  if (!data.values || options.neighbors.metric == Metric::precomputed) {
    throw InvalidInput(
        "this method needs the points' coordinates; isomap and eigenmap can do with distances");
  }
  require_option(options.regularization >= 1e-12 && options.regularization <= 1e6,
                 "--regularization must be from 1e-12 to 1e6", options.regularization);
  require_dims(options.dims, data.values->cols(), format_count(data.values->cols(), "variable"));
  const Index least = least_neighbors(options.variant, options.dims);
  if (!options.neighbors.radius && data.neighbors == nullptr) {
    require_option(
        options.neighbors.k >= least,
        fmt::format("for --dims {}, this method needs -k of at least {}", options.dims, least),
        options.neighbors.k);
  }
  if (options.landmarks && data.neighbors != nullptr)
    throw InvalidInput(
        "landmarks need a search of their own; leave out --neighbors or --landmarks");
  if (options.landmarks)
    require_option(*options.landmarks > options.neighbors.k, "--landmarks must be above -k",
                   *options.landmarks);
}

/// Embeds a set of members among the distinct points, which shrinks until that goes well.
class LleJob {
 public:
  LleJob(Backend& backend, const PointData& data, const DistinctPoints& distinct,
         const LleOptions& options, Monitor& monitor)
      : backend_(&backend),
        data_(&data),
        distinct_(&distinct),
        options_(&options),
        monitor_(&monitor),
        random_(options.neighbors.seed),
        members_(random_sample(distinct.space.size(),
                               options.landmarks.value_or(distinct.space.size()), random_)),
        by_landmarks_(!has_all()) {}

  Embedding run() {
    if (is_hopeless_on_a_sample()) take_fewer_members();
    std::optional<Embedding> embedding;
    while (!embedding) embedding = embed_or_shrink();
    warn_of_bridges(pieces_, *monitor_);
    if (intruders_ > 0) {
      monitor_->warn(
          fmt::format("{} that few others have as a neighbor could take over the embedding, and {} "
                      "placed by the neighbors instead",
                      format_count(intruders_, "point"), intruders_ == 1 ? "was" : "were"));
    }
    if (is_spiky(embedding->coordinates)) {
      monitor_->warn(
          "a few points hold most of a coordinate, so the embedding says little of the "
          "others; raise -k, or try isomap or eigenmap");
    }
    if (!has_all()) embedding->coordinates = place_all(embedding->coordinates);
    embedding->placed = intruders_;
    if (by_landmarks_) embedding->landmarks = std::ssize(members_);
    return std::move(*embedding);
  }

 private:
  [[nodiscard]] bool has_all() const { return std::ssize(members_) == distinct_->space.size(); }
  [[nodiscard]] const Resources& resources() const { return backend_->resources(); }

  [[nodiscard]] double most_flops() const {
    if (options_->landmarks) return std::numeric_limits<double>::max();
    return affordable_flops(std::ssize(members_)) / (by_landmarks_ ? 4 : 1);
  }

  /// Coordinates in the members' order; or nothing, and fewer members for the next attempt.
  std::optional<Embedding> embed_or_shrink() {
    const NeighborOptions& search = options_->neighbors;
    Neighborhoods near =
        find_neighborhoods(*backend_, *data_, *distinct_, members_, search, *monitor_);
    std::vector<Node> remote = remote_points(near.lists);
    for (Node& point : remote) point = near.order[point];
    pieces_ = bridge_pieces(*backend_, near, search.seed, *monitor_, Bridge::patches);
    check_patches(near);
    const double flops = least_flops(near.lists);
    if (flops > most_flops()) return take_fewer_members();
    if (repairs_ == 0 && drop_early(remote, flops)) return std::nullopt;

    monitor_->begin_phase("local fits", 1);
    // On a curve, one second derivative for each patch leaves too much free.
    const bool is_curve = options_->variant == LleVariant::hessian && options_->dims == 1;
    const LocalFitOptions fit{is_curve ? LleVariant::tangent : options_->variant, options_->dims,
                              options_->regularization};
    PatchCosts costs =
        fit_patches(near.space.points(), near.lists, fit, resources().threads, *monitor_);
    monitor_->begin_phase("alignment");
    const Laplacian alignment = alignment_matrix(std::exchange(near.lists, {}),
                                                 std::exchange(costs, {}), resources().threads);
    const auto spectrum =
        bottom_spectrum_by_factor(*backend_, alignment, options_->dims, most_flops(), *monitor_);
    if (!spectrum) return take_fewer_members();
    Embedding embedding = embedding_of(*spectrum);
    embedding.coordinates = in_original_order(embedding.coordinates, near.order);
    embedding.recall = near.recall;
    // With them go all that are nobody's neighbor, which would be the next.
    if (drop(dominant_points(embedding.coordinates, is_listed_), is_listed_)) return std::nullopt;
    return embedding;
  }

  /// Also notes the members that are nobody's neighbor.
  void check_patches(const Neighborhoods& near) {
    const Index least = least_neighbors(options_->variant, options_->dims);
    is_listed_.assign(members_.size(), false);
    for (Index i = 0; i < near.lists.rows(); ++i) {
      for (const Entry& neighbor : near.lists.row(i))
        is_listed_[near.order[neighbor.column]] = true;
      if (std::ssize(near.lists.row(i)) >= least) continue;
      throw InvalidRow(
          distinct_->first_rows[members_[near.order[i]]],
          fmt::format(" has {}, and this method needs {}; find more neighbors for each point",
                      format_count(std::ssize(near.lists.row(i)), "distinct neighbor"), least));
    }
  }

  /// A cheap look before the matrix is built: a cut through the graph becomes a dense block.
  [[nodiscard]] double least_flops(const SparseRows& lists) const {
    if (!resources().has_room(bytes_of<Entry>(most_alignment_entries(lists)))) return INFINITY;
    return lists.rows() > most_landmarks ? std::pow(extent_of(lists).breadth, 3) : 0;
  }

  /// Before a slow factorization, those that are nobody's neighbor go too, so as not to need a
  /// second.
  bool drop_early(std::vector<Node> remote, double flops) {
    constexpr double slow = 1e11;
    const bool is_tangent =
        options_->variant == LleVariant::tangent || options_->variant == LleVariant::hessian;
    for (Node i = 0; i < std::ssize(members_) && is_tangent && flops > slow; ++i) {
      if (!is_listed_[i]) remote.push_back(i);
    }
    return drop(remote, std::vector(members_.size(), true));
  }

  /// Saves a slow search among all points. A cut through a surface grows as the root of its points,
  /// and faster in more dimensions.
  [[nodiscard]] bool is_hopeless_on_a_sample() {
    const Space& space = distinct_->space;
    const NeighborOptions& search = options_->neighbors;
    if (options_->landmarks || search.radius || data_->neighbors != nullptr ||
        space.size() < 10 * most_landmarks ||
        ExactSearch::is_quick(space, static_cast<double>(space.size())))
      return false;
    Random random(search.seed);
    const Space sample =
        space.select(random_sample(space.size(), 3 * most_landmarks, random), resources());
    const double growth = static_cast<double>(space.size()) / static_cast<double>(sample.size());
    return std::pow(growth, 1.5) *
               least_flops(search_neighbors(*backend_, sample, search, *monitor_).lists) >
           most_flops();
  }

  std::nullopt_t take_fewer_members() {
    const Index count = std::min(std::ssize(members_) * 2 / 3, most_landmarks);
    if (options_->landmarks || options_->neighbors.radius || data_->neighbors != nullptr ||
        count < 50 * options_->neighbors.k) {
      throw InvalidInput(fmt::format(
          "the factorization for {} is too large for the time and the "
          "memory ({}); lower -k or --landmarks, and pass neither --radius nor --neighbors",
          format_count(std::ssize(members_), "point"), format_bytes(resources().memory)));
    }
    members_ = random_sample(distinct_->space.size(), count, random_);
    by_landmarks_ = true;
    intruders_ = 0;
    repairs_ = 0;
    return std::nullopt;
  }

  /// Keeps the members that `stay` and are no intruders. False if that would be no repair.
  bool drop(std::span<const Node> intruders, std::vector<bool> stay) {
    constexpr int most_repairs = 4;
    for (const Node i : intruders) stay[i] = false;
    const Index kept = std::ranges::count(stay, true);
    if (intruders.empty() || kept <= 2 * options_->neighbors.k || repairs_ == most_repairs)
      return false;
    ++repairs_;
    intruders_ += std::ssize(members_) - kept;
    std::vector<Node> rest;
    for (Index i = 0; i < std::ssize(members_); ++i) {
      if (stay[i]) rest.push_back(members_[i]);
    }
    members_ = std::move(rest);
    return true;
  }

  /// Gives each other point the mixture of its nearest members that rebuilds it.
  Matrix place_all(const Matrix& of_members) {
    const Space& space = distinct_->space;
    const Space members = space.select(members_, resources());
    std::vector<Node> others;
    std::ranges::set_difference(all_nodes(space.size()), members_, std::back_inserter(others));
    const Space queries = space.select(others, resources());
    monitor_->begin_phase("placing", static_cast<double>(others.size()));
    SparseRows weights = ExactSearch(*backend_, members, queries.size(), *monitor_)
                             .around(queries.points(), {options_->neighbors.k});
    set_rebuilding_weights(queries.points(), members.points(), weights, options_->regularization,
                           resources().threads);

    Matrix all(space.size(), of_members.cols());
    std::vector<double> column(space.size());
    for (Index c = 0; c < all.cols(); ++c) {
      for (Index i = 0; i < members.size(); ++i) column[members_[i]] = of_members(i, c);
      for (Index i = 0; i < queries.size(); ++i) {
        double sum = 0;
        for (const auto& [weight, member] : weights.row(i)) sum += weight * of_members(member, c);
        column[others[i]] = sum;
      }
      standardize(column);
      for (Index i = 0; i < all.rows(); ++i) all(i, c) = column[i];
    }
    return all;
  }

  Backend* backend_;
  const PointData* data_;
  const DistinctPoints* distinct_;
  const LleOptions* options_;
  Monitor* monitor_;
  Random random_;
  std::vector<Node> members_;  ///< Ascending.
  bool by_landmarks_;
  std::vector<bool> is_listed_;
  std::vector<Index> pieces_;
  Index intruders_ = 0;
  int repairs_ = 0;
};

}  // namespace

Embedding lle(Backend& backend, const PointData& data, const LleOptions& options,
              Monitor& monitor) {
  validate(data, options);
  DistinctPoints distinct = prepare_points(data, options.neighbors, backend.resources(), monitor);
  Embedding embedding = LleJob(backend, data, distinct, options, monitor).run();
  embedding.placement = {"rebuild",
                         {{"k", options.neighbors.k}, {"regularization", options.regularization}}};
  finish_embedding(backend, std::move(distinct), 1, options.neighbors.seed, embedding, monitor);
  return embedding;
}

}  // namespace causalfold
