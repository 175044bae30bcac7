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

  /// As a file of labels would hold it, under the headings id and label.
  [[nodiscard]] std::string as_text() const;
};

/// @throws InvalidInput if the table's header lacks `heading`.
[[nodiscard]] TextColumn read_text_column(Input input, const std::string& heading);

}  // namespace causalfold
