#pragma once

#include <vector>

#include "core/base/matrix.hpp"

namespace causalfold {

/// The distinct rows of a matrix, numbered as they first appear.
struct Repeats {
  std::vector<Node> first_rows;
  std::vector<Node> point_of_row;
};

[[nodiscard]] Repeats find_repeats(MatrixView rows, int threads);

}  // namespace causalfold
