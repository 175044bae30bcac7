#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/base/monitor.hpp"
#include "core/io/delimited.hpp"
#include "core/io/table.hpp"

namespace causalfold {

/// How a table lies in a text. docs/files.md states the rules.
struct TableLayout {
  char separator = ',';
  bool decimal_comma = false;
  std::vector<std::string> header;  ///< Empty, or one name for each of `width`.
  Index first_line = 0;             ///< Of the header, or else of the rows.
  Index first_number = 0;  ///< If above 0, a row's first cell is its name, and notes may follow.
  Index width = 0;         ///< The cells of a row, with its name.
};

/// Takes lines that are neither blank nor comments.
[[nodiscard]] char find_separator(std::span<const Record> lines, bool takes_words);

/// Takes the titles and the header off `rows`. @throws InvalidInput if none are left.
[[nodiscard]] TableLayout find_layout(std::vector<Record>& rows, std::span<const Record> comments,
                                      char separator, const TextOptions& options, Monitor& monitor);

/// Such as id, Sample_No or Entrez_Gene_Id; but not gene1, nor the gene BID.
[[nodiscard]] bool is_key_heading(std::string_view heading);

/// Sets the header and the width. `usual_width` is that of the rows below.
void take_header(TableLayout& layout, const Record& record, Index usual_width);

[[nodiscard]] bool fits_as_row(const TableLayout& layout, const Record& comment);

/// The count of the cells up to the last that is not empty.
[[nodiscard]] Index extent_of(std::span<const Cell> cells);

[[noreturn]] void refuse_width(const TableLayout& layout, const Record& record);

}  // namespace causalfold
