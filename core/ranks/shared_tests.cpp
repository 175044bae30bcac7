#include "core/ranks/shared_tests.hpp"

#include <algorithm>

#include "core/backend/batch_parts.hpp"
#include "core/ranks/shared_step.hpp"

namespace causalfold {
namespace {

constexpr double fewest_shared_tests = 2000;  ///< Fewer take less time than an exchange.

/// Dealt like cards, so that all ranks get about the same cost.
std::vector<Index> own_searches(std::span<const Index> by_cost, const SharedStep& step) {
  std::vector<Index> own;
  for (Index i = step.rank(); i < std::ssize(by_cost); i += step.ranks()) own.push_back(by_cost[i]);
  return own;
}

class SharedCorrelations final : public Correlations {
 public:
  SharedCorrelations(std::unique_ptr<Correlations> own, bool is_on_gpu, Team& team)
      : own_(std::move(own)), is_on_gpu_(is_on_gpu), team_(&team) {}

  ScreenResult screen(const ScreenCutoffs& cutoffs, Monitor& monitor) override {
    const SharedStep step(*team_, true, "screen", cutoffs.marginal, is_on_gpu_);
    if (!step) return own_->screen(cutoffs, monitor);
    monitor.set_sharers(1);  // A screen counts only its own share.
    ScreenCutoffs shared = cutoffs;
    shared.share = {{step.rank(), step.ranks()}, std::bind_front(&Team::pool, team_)};
    const ScreenResult own = own_->screen(shared, monitor);
    ScreenResult all{.depths_finished = std::ranges::min(step.gather(own.depths_finished))};
    if (all.depths_finished == 0) return all;
    for (const Index count : step.gather(own.marginally_dependent))
      all.marginally_dependent += count;
    for (const std::vector<DependentPair>& pairs : step.gather(own.pairs)) {
      const auto middle = all.pairs.insert(all.pairs.end(), pairs.begin(), pairs.end());
      std::ranges::inplace_merge(all.pairs, middle, {}, &DependentPair::x);
    }
    return all;
  }

  // Both ends of an edge search for a set that separates it. In rounds, most edges that one rank
  // has removed are spared the others.
  std::vector<Magnitude> find_weakest(const SearchBatch& batch, double cutoff,
                                      Monitor& monitor) override {
    const SharedStep step(*team_, test_count(batch) >= fewest_shared_tests, "weakest",
                          batch.searches, batch.entries);
    if (!step) return own_->find_weakest(batch, cutoff, monitor);
    const std::vector<Index> order = searches_by_cost(batch);
    const Index searches_for_all = Index{64} * step.ranks();
    const Index per_round = std::max(searches_for_all, ceil_divide(std::ssize(order), 8));
    std::vector<Magnitude> weakest(batch.slot_count, untested);
    const auto is_open = [&](Index slot) { return !is_within(weakest[slot], cutoff); };
    for (Index first = 0; first < std::ssize(order); first += per_round) {
      const auto round =
          std::span(order).subspan(first, std::min(per_round, std::ssize(order) - first));
      const std::vector<Magnitude> own =
          own_->find_weakest(part_of(batch, own_searches(round, step), is_open), cutoff, monitor);
      std::vector<Finding> findings;
      for (Index slot = 0; slot < batch.slot_count; ++slot) {
        if (own[slot] != untested) findings.push_back({slot, own[slot]});
      }
      for (const std::vector<Finding>& found : step.gather(findings)) {
        for (const auto& [slot, magnitude] : found)
          weakest[slot] = std::min(weakest[slot], magnitude);
      }
    }
    return weakest;
  }

  std::vector<SeparatorCount> count_separators(const SearchBatch& batch,
                                               std::span<const double> cutoffs,
                                               Monitor& monitor) override {
    const SharedStep step(*team_, test_count(batch) >= fewest_shared_tests, "counts",
                          batch.searches, batch.entries);
    if (!step) return own_->count_separators(batch, cutoffs, monitor);
    const SearchBatch part = part_of(batch, own_searches(searches_by_cost(batch), step),
                                     [](Index /*slot*/) { return true; });
    std::vector<SeparatorCount> counts(batch.slot_count);
    for (const auto& found : step.gather(own_->count_separators(part, cutoffs, monitor)))
      add_counts(found, counts);
    return counts;
  }

 private:
  struct Finding {
    Index slot;
    Magnitude magnitude;
  };

  std::unique_ptr<Correlations> own_;
  bool is_on_gpu_;
  Team* team_;
};

class SharedSamples final : public Samples {
 public:
  SharedSamples(std::unique_ptr<Samples> own, Team& team) : own_(std::move(own)), team_(&team) {}

  std::vector<TestOutcome> run(const TestList& tests) override {
    constexpr Index fewest = 100;  // Each goes through the samples.
    const SharedStep step(*team_, tests.size() >= fewest, "samples", tests.variables, tests.width);
    if (!step) return own_->run(tests);
    const auto start = [&](int rank) {
      return tests.variables.begin() + step.first_of(rank, tests.size()) * tests.width;
    };
    const TestList own{tests.width, {start(step.rank()), start(step.rank() + 1)}};
    std::vector<TestOutcome> outcomes;
    for (const std::vector<TestOutcome>& part : step.gather(own_->run(own)))
      outcomes.insert(outcomes.end(), part.begin(), part.end());
    return outcomes;
  }

 private:
  std::unique_ptr<Samples> own_;
  Team* team_;
};

}  // namespace

std::unique_ptr<Correlations> share_correlations(std::unique_ptr<Correlations> own, bool is_on_gpu,
                                                 Team& team) {
  return std::make_unique<SharedCorrelations>(std::move(own), is_on_gpu, team);
}

std::unique_ptr<Samples> share_samples(std::unique_ptr<Samples> own, Team& team) {
  return std::make_unique<SharedSamples>(std::move(own), team);
}

}  // namespace causalfold
