#pragma once

#include <string>
#include <vector>

#include "core/io/input.hpp"

namespace causalfold {

/// One column of a table, as words.
struct TextColumn {
  std::vector<std::string> cells;
  std::vector<std::string> first_cells;  ///< Empty if it is the first itself.
  std::vector<Index> lines;
  bool has_row_names = false;  ///< Whether those look like names.
};

/// @throws InvalidInput if the table's header lacks `heading`.
[[nodiscard]] TextColumn read_text_column(Input input, const std::string& heading);

}  // namespace causalfold
