#pragma once

#include <CLI/CLI.hpp>

#include "tools/cli/program.hpp"
#include "tools/cli/session.hpp"

namespace causalfold::cli {

/// Each adds a command that runs when it is parsed. One that was stopped early throws
/// CLI::RuntimeError(partial_result), once it has written its result.
void add_learn(CLI::App& app);
void add_embed(CLI::App& app);
void add_transform(CLI::App& app);
void add_neighbors(CLI::App& app);
void add_geodesics(CLI::App& app);
void add_cluster(CLI::App& app);
void add_label(CLI::App& app);
void add_select(CLI::App& app);
void add_homology(CLI::App& app);
void add_effect(CLI::App& app);
void add_graph(CLI::App& app);
void add_simulate(CLI::App& app);
void add_compare(CLI::App& app);
void add_plot(CLI::App& app);
void add_devices(CLI::App& app);
void add_completion(CLI::App& app);

/// Of the program that `command` is part of.
[[nodiscard]] Session& session_of(CLI::App& command);
[[nodiscard]] inline Console& console_of(CLI::App& command) { return *session_of(command).console; }

/// Setting up all methods of a group takes longer than a small job.
[[nodiscard]] inline bool is_needless(CLI::App& group, std::string_view method) {
  const std::string& only = session_of(group).only_method;
  return !only.empty() && only != method;
}

}  // namespace causalfold::cli
