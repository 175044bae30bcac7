#include "core/io/cell_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/base/error.hpp"
#include "core/base/wording.hpp"
#include "core/io/column_names.hpp"

namespace causalfold {
namespace {

/// The variables that have more cells that are no numbers than cells that are.
std::vector<Index> variables_of_words(MatrixView values, std::span<const Index> variables) {
  std::vector<Index> found;
  std::ranges::copy_if(variables, std::back_inserter(found), [&](Index j) {
    Index surplus = 0;
    for (Index i = 0; i < std::min<Index>(values.rows(), 1000); ++i)
      surplus += (std::isinf(values(i, j)) ? 1 : 0) - (std::isfinite(values(i, j)) ? 1 : 0);
    return surplus > 0;
  });
  return found;
}

std::string shell_word(std::string_view text) {
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? R"('\'')" : std::string(1, c);
  return word + '\'';
}

std::string remedy_for_words(const Table& table, const DatasetOptions& options,
                             std::span<const std::string> names, std::span<const Index> variables,
                             Index variable) {
  const MatrixView cells = table.values.view();
  const std::vector<Index> wordy =
      variables_of_words(options.transpose ? cells.transposed() : cells, variables);
  if (table.lines.empty() || std::ranges::count(wordy, variable) == 0 ||
      wordy.size() == variables.size())
    return "correct it, or leave the variable out with --drop";
  constexpr std::size_t most_listed = 10;
  std::vector<std::string> listed;
  for (const Index j : std::span(wordy).first(std::min(most_listed, wordy.size())))
    listed.push_back(names[j]);
  return fmt::format(
      "{} no numbers, so leave {} out with --drop {}{}. An option that takes labels or "
      "covariates takes such a column as FILE:{}",
      wordy.size() == 1 ? "that variable holds"
                        : format_count(std::ssize(wordy)) + " variables hold",
      wordy.size() == 1 ? "it" : "them", shell_word(join_names(listed)),
      wordy.size() > most_listed ? " and the others" : "", join_names(names.subspan(variable, 1)));
}

std::string_view remedy_for_gap(const DatasetOptions& options) {
  if (options.is_matrix) return "--drop leaves out a variable";
  return options.can_test_with_gaps ? "--missing drop-rows leaves out such samples, and "
                                      "--missing testwise does so test by test"
                                    : "--missing drop-rows leaves out such samples";
}

void follow_policy(const DatasetOptions& options, const std::vector<bool>& incomplete, Index gaps,
                   Index variables, std::vector<Index>& samples, Monitor& monitor) {
  const std::string rows =
      fmt::format("{} of {} rows", format_count(std::ranges::count(incomplete, true)),
                  format_count(std::ssize(incomplete)));
  if (options.missing != MissingPolicy::drop_rows) {
    monitor.warn(fmt::format("{} of {} values are missing, in {}; {}", format_count(gaps),
                             format_count(std::ssize(samples) * variables), rows,
                             options.missing == MissingPolicy::keep
                                 ? "each row is placed by the values that it has"
                                 : "each test leaves out the rows that lack one of its variables"));
    return;
  }
  std::erase_if(samples, [&](Index i) { return incomplete[i]; });
  if (samples.empty()) {
    throw InvalidInput(
        fmt::format("no row is complete; {}--drop the variables with the most gaps",
                    options.can_test_with_gaps ? "pass --missing testwise, or " : ""));
  }
  monitor.warn(rows + " were left out for missing values");
}

}  // namespace

std::string place_of(const Table& table, Index row, Index col) {
  std::string place = table.lines.empty() ? fmt::format("row {}", row + 1)
                                          : fmt::format("line {}", table.lines[row]);
  if (!table.row_names.empty()) place = fmt::format("{} ({})", table.row_names[row], place);
  return fmt::format(
      "{}, column {}", place,
      table.column_names.empty() ? std::to_string(col + 1) : table.column_names[col]);
}

void check_cells(const Table& table, const DatasetOptions& options,
                 std::span<const std::string> names, std::span<const Index> variables,
                 std::vector<Index>& samples, int threads, Monitor& monitor) {
  const bool transposed = options.transpose;
  const std::span<const Index> rows = transposed ? variables : samples;
  const std::span<const Index> cols = transposed ? samples : variables;
  if (is_finite_throughout(table.values.view(), threads)) return;
  const bool refuses = options.missing == MissingPolicy::refuse || options.is_matrix;
  const MatrixView cells = table.values.view();
  std::vector<bool> incomplete(transposed ? cells.cols() : cells.rows());
  Index gaps = 0;
  for (const Index row : rows) {
    for (const Index col : cols) {
      if (std::isfinite(cells(row, col))) continue;
      if (std::isinf(cells(row, col))) {
        throw InvalidInput(fmt::format(
            "{}, at {}; {}", table.explain(row, col), place_of(table, row, col),
            remedy_for_words(table, options, names, variables, transposed ? row : col)));
      }
      if (refuses) {
        throw InvalidInput(fmt::format("a value is missing at {}; {}", place_of(table, row, col),
                                       remedy_for_gap(options)));
      }
      incomplete[transposed ? col : row] = true;
      ++gaps;
    }
  }
  if (gaps > 0) follow_policy(options, incomplete, gaps, std::ssize(variables), samples, monitor);
}

}  // namespace causalfold
