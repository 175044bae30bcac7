// What the kinds of `effect` share.
#pragma once

#include <string>
#include <vector>

#include "core/causal/effects/estimate.hpp"
#include "core/causal/observations.hpp"
#include "core/io/dataset.hpp"
#include "core/io/text_rows.hpp"
#include "tools/cli/run.hpp"

namespace causalfold::cli {

struct EffectCommand {
  std::string kind;
  std::string path;
  DatasetOptions input{.can_test_with_gaps = true, .leaves_covariates_in = true};
  RunOptions run;
};

CLI::App& add_effect_kind(CLI::App& effect, EffectCommand& command, const std::string& kind,
                          const std::string& help, std::string_view example);

/// A required option that names a variable.
CLI::Option* add_effect_role(CLI::App& kind, const std::string& option, std::string& name,
                             const std::string& help);
void add_effect_level(CLI::App& kind, double& level);

/// `total`, `ida` and `sign`.
void add_graph_effects(CLI::App& effect);

/// `mediation`, `strata` and `surrogate`.
void add_trial_effects(CLI::App& effect);

/// The name, the value and the ends of its interval, and then `more`.
[[nodiscard]] TextRow effect_row(std::string quantity, const Interval& interval,
                                 const TextRow& more = {});

class EffectRun : public Run {
 public:
  explicit EffectRun(const EffectCommand& command);

  /// Given variables that are `needed`, it leaves the others unread, with their words and gaps; but
  /// for those that are `useful`, if it has them.
  Observations read_data(const std::vector<std::string>& needed = {},
                         std::span<const std::string> useful = {});
  [[nodiscard]] std::vector<std::string> covariate_names() const {
    return data_ ? data_->covariate_names : std::vector<std::string>();
  }

  void write(const TextRow& header, std::span<const TextRow> rows) const;

  /// Writes the report.
  void finish(const Json& options, const Json& result, bool is_partial = false) const;

 private:
  const EffectCommand* command_;
  std::optional<Dataset> data_;
};

}  // namespace causalfold::cli
