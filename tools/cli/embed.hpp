// What all methods of `embed` share.
#pragma once

#include "core/manifold/embedding.hpp"
#include "tools/cli/learning_options.hpp"
#include "tools/cli/point_command.hpp"

namespace causalfold::cli {

/// Runs a method, and adds its own options to those for the report.
using Method = std::function<Embedding(PointRun& run, Json& options)>;

/// `command` has the method's name and its defaults. Returns the subcommand, for its own options.
CLI::App& add_embedding(CLI::App& embed, PointCommand command, const std::string& help, Takes takes,
                        const Method& method);

template <class Dims>
CLI::App& with_dims(CLI::App& method, Dims& dims) {
  method.add_option("--dims", dims, "Coordinates for each point. Default: 2")
      ->option_text("N")
      ->default_str("2");
  return method;
}

void add_landmarks(CLI::App& method, std::optional<Index>& landmarks);
void add_iterations(CLI::App& method, int& iterations, const std::string& help = "At most");

/// For a method on the neighbor graph, whose edges --heat weighs.
template <class Options>
void add_on_heat_graph(CLI::App& embed, const std::string& name, const std::string& help,
                       Embedding (*fit)(Backend&, const PointData&, const Options&, Monitor&)) {
  if (is_needless(embed, name)) return;
  const auto options = std::make_shared<Options>();
  const Method method = [options, fit](PointRun& run, Json& shown) {
    shown = {{"heat", or_null(options->heat)}};
    options->neighbors = run.neighbor_options();
    return fit(run.backend(), run.data(), *options, run.monitor());
  };
  CLI::App& sub = add_embedding(embed, {.name = name}, help, Takes::given_neighbors, method);
  add_heat_option(with_dims(sub, options->dims), options->heat);
}

// Each adds its methods to `embed`.
void add_linear_embeddings(CLI::App& embed);
void add_spectral_embeddings(CLI::App& embed);
void add_layouts(CLI::App& embed);

}  // namespace causalfold::cli
