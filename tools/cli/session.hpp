#pragma once

#include <filesystem>
#include <optional>

#include "core/base/checkpoint.hpp"
#include "core/base/input_rows.hpp"
#include "core/ranks/team.hpp"
#include "tools/cli/console.hpp"

namespace causalfold::cli {

/// What surrounds one command.
struct Session {
  Console* console;
  Team* team = nullptr;  ///< Under mpirun.
  Fingerprint job;       ///< Of the options and the data that decide the result.
  std::optional<Checkpoint> checkpoint;
  std::filesystem::path checkpoint_file;
  InputRows rows;           ///< Of the points, once they are read.
  std::string only_method;  ///< If set, no other needs its options.

  [[nodiscard]] bool writes_results() const { return team == nullptr || team->ranks().own == 0; }
};

}  // namespace causalfold::cli
