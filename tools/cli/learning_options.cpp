#include "tools/cli/learning_options.hpp"

#include <fmt/format.h>

namespace causalfold::cli {

void add_heat_option(CLI::App& command, std::optional<double>& heat) {
  command.add_option("--heat", heat, "Weigh an edge by exp(-distance^2 / T). Default: by 1")
      ->option_text("T");
}

void add_laprls_options(CLI::App& command, LapRlsOptions& options) {
  const auto add = [&](const char* name, auto& value, const char* text, const char* help) {
    command.add_option(name, value, fmt::format("{}. Default: {}", help, value))
        ->option_text(text)
        ->group(laprls_group);
  };
  add_heat_option(command, options.heat);
  command
      .add_option("--gamma", options.gamma,
                  "1 over the kernel's squared width. Default: from the landmarks' spacing")
      ->option_text("G")
      ->group(laprls_group);
  add("--tail", options.tail, "C",
      "The kernel is exp(-s) + C / (1 + s), where s is G times the squared distance");
  add("--ridge", options.ridge, "C", "The cost of the function's squared norm");
  add("--smoothness", options.smoothness, "C", "The cost of a squared change along an edge");
  add("--landmarks", options.landmarks, "N", "The points at which kernels sit");
  add("--graph-points", options.graph_points, "N", "The most points in the neighbor graph");
}

Json describe(const LapRlsOptions& options) {
  return {{"heat", or_null(options.heat)},       {"tail", options.tail},
          {"gamma", or_null(options.gamma)},     {"ridge", options.ridge},
          {"smoothness", options.smoothness},    {"landmarks", options.landmarks},
          {"graph_points", options.graph_points}};
}

CLI::Option* add_partial_labels_option(CLI::App& command, std::string& path) {
  return command
      .add_option("--labels", path,
                  "The labels so far: a line for each sample, empty if it has none; or some "
                  "samples' names or rows, from 0, with their labels")
      ->option_text("FILE");
}

PartialLabels labels_for(const PointRun& run, const std::string& path, bool numeric) {
  return read_partial_labels(path, run.dataset().samples(), numeric, run.resources(),
                             run.monitor());
}

}  // namespace causalfold::cli
