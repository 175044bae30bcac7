#include "core/io/table_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <span>
#include <unordered_set>

#include "core/base/error.hpp"
#include "core/base/wording.hpp"
#include "core/io/number_cell.hpp"

namespace causalfold {
namespace {

/// A few records from the second half, which is clear of titles and headers.
std::vector<Record> sample_of(std::span<const Record> records) {
  constexpr Index most = 7;
  const auto body = records.subspan(records.size() / 2);
  const Index count = std::min(most, std::ssize(body));
  std::vector<Record> sample(count);
  for (Index i = 0; i < count; ++i) sample[i] = body[i * std::ssize(body) / count];
  return sample;
}

std::vector<Cell> first_cells(std::span<const Record> sample, char separator) {
  constexpr std::size_t most_bytes = 2000;
  std::vector<Cell> cells;
  for (const Record& record : sample) {
    std::vector<Cell> own = split_cells(record.text.substr(0, most_bytes), separator);
    if (record.text.size() > most_bytes && !own.empty()) own.pop_back();
    cells.insert(cells.end(), own.begin(), own.end());
  }
  return cells;
}

bool is_word(const Cell& cell) {
  return !parse_number(cell.text, false) && !parse_number(cell.text, true);
}

bool is_integer(const Cell& cell) {
  return !cell.text.empty() && cell.text.find_first_not_of("0123456789") == std::string_view::npos;
}

/// Whether each line is a name, which may hold spaces, bars and digits, and then numbers alone.
bool leaves_only_numbers(std::span<const Record> sample, char separator) {
  return std::ranges::all_of(sample, [&](const Record& record) {
    const std::vector<Cell> cells = first_cells({&record, 1}, separator);
    return cells.size() > 1 && std::none_of(cells.begin() + 1, cells.end(), is_word);
  });
}

/// 1,234 may also be a thousand and more, so it counts as a decimal only between semicolons.
/// There, 1.234 beside 567 may be too, and settles nothing.
bool has_decimal_comma(std::span<const Record> sample, char separator) {
  bool found = separator == ';';
  bool has_point = false;
  bool has_whole = false;
  for (const Cell& cell : first_cells(sample, separator)) {
    if (is_word(cell) || cell.text == ".") continue;
    if (const std::size_t point = cell.text.find('.'); point != std::string_view::npos) {
      const std::string_view whole = cell.text.substr(0, point);
      if (separator != ';' || point > 3 || cell.text.size() != point + 4 || whole == "0" ||
          whole == "-0")
        return false;
      has_point = true;
      continue;
    }
    const std::size_t comma = cell.text.find(',');
    has_whole |= cell.text.size() == 3 || comma != std::string_view::npos;
    if (comma == std::string_view::npos) continue;
    const std::string_view whole = cell.text.substr(0, comma);
    found |= cell.text.size() != comma + 4 || whole == "0" || whole == "-0";
  }
  return found && (!has_point || has_whole);
}

Index usual_extent(std::span<const Record> sample, char separator) {
  std::vector<Index> extents;
  for (const Record& record : sample)
    extents.push_back(extent_of(split_cells(record.text, separator)));
  std::ranges::sort(extents);
  return extents[extents.size() / 2];
}

/// Whether the cells count 0, 1, 2, ... or 1, 2, 3, ...
bool counts_up(std::span<const Cell> cells) {
  const Index start = cells.front().text == "0" ? 0 : 1;
  for (Index i = 0; i < std::ssize(cells); ++i) {
    if (cells[i].text != std::to_string(start + i)) return false;
  }
  return cells.size() > 2;
}

bool are_distinct_integers(std::span<const Cell> cells) {
  std::unordered_set<std::string_view> seen;
  return std::ranges::all_of(
      cells, [&](const Cell& cell) { return is_integer(cell) && seen.insert(cell.text).second; });
}

/// Names can be numbers, such as Entrez IDs or pandas' 0, 1, 2, so a header is a row that differs
/// in kind from those below it.
bool is_header(std::span<const Cell> first, std::span<const Cell> below) {
  if (std::ssize(first) + 1 == extent_of(below) || counts_up(first)) return true;
  if (is_key_heading(first.front().text)) return true;
  const std::size_t shared = std::min(first.size(), below.size());
  const bool are_numeric_names =
      shared > 2 && are_distinct_integers(first.first(shared).subspan(1));
  if (first.front().text.empty() && (is_word(below.front()) || are_numeric_names)) return true;
  for (std::size_t i = 0; i < shared; ++i) {
    const bool is_text =
        is_word(first[i]) || (first[i].quoted && !below[i].quoted && is_integer(first[i]));
    if (is_text && (i > 0 || !is_word(below[i]))) return true;
  }
  const auto is_fraction = [](const Cell& cell) {
    return cell.text.find_first_of(".,") != std::string_view::npos;
  };
  return are_numeric_names &&
         2 * std::ranges::count_if(below.subspan(1), is_fraction) >= std::ssize(below);
}

/// Names do not come again in their columns, as categories do.
bool is_row_of_categories(std::span<const Cell> first, std::span<const Record> rows,
                          char separator) {
  constexpr Index enough_rows = 100;
  std::vector<bool> recurs(first.size());
  for (Index row = 1; row < std::min(enough_rows, std::ssize(rows)); ++row) {
    const std::vector<Cell> cells = split_cells(rows[row].text, separator);
    for (std::size_t i = 0; i < std::min(first.size(), cells.size()); ++i)
      recurs[i] = recurs[i] || cells[i].text == first[i].text;
  }
  if (first.front().text.empty() || (counts_up(first) && !recurs.back())) return false;
  return 2 * std::ranges::count(recurs, true) > std::ssize(first);
}

bool first_column_holds_names(const TableLayout& layout, std::span<const Record> rows,
                              const TextOptions& options, Monitor& monitor) {
  if (layout.width == 1) return false;
  std::vector<Cell> column;
  column.reserve(rows.size());
  for (const Record& row : rows)
    column.push_back(CellReader(row.text, layout.separator).next().value_or(Cell{}));
  const std::string_view label =
      layout.header.empty() ? std::string_view("the first column") : layout.header.front();
  if (label.empty()) return true;
  // A majority, so that one mistyped number is an error and does not cost a variable.
  if (2 * std::ranges::count_if(column, is_word) > std::ssize(column)) {
    std::unordered_set<std::string_view> names;
    for (const Cell& cell : column) names.insert(cell.text);
    if (2 * names.size() <= column.size()) {
      if (options.takes_words) return false;
      monitor.warn(fmt::format("{} holds words{}, so it names the rows and is no variable", label,
                               options.advice_on_words));
    }
    return true;
  }
  const auto is_identifier = [](const Cell& cell) { return is_integer(cell) || is_word(cell); };
  const bool names_variables =
      options.variables_in_rows && !layout.header.empty() && are_distinct_integers(column);
  if (!names_variables && !counts_up(column) &&
      !(is_key_heading(label) && std::ranges::all_of(column, is_identifier)))
    return false;
  monitor.warn(fmt::format("{} is taken to name the rows; --row-names no makes it data", label));
  return true;
}

/// Drops the titles above a header: lines of words that fill at most half of the table's width.
void drop_titles(std::vector<Record>& records, char separator, Index width) {
  const auto filled_words = [&](const Record& record) {
    const std::vector<Cell> cells = split_cells(record.text, separator);
    const Index filled =
        std::ranges::count_if(cells, [](const Cell& cell) { return !cell.text.empty(); });
    return std::ranges::any_of(cells, is_word) ? filled : width;
  };
  const auto header = std::ranges::find_if(
      records, [&](const Record& record) { return 2 * filled_words(record) > width; });
  if (header != records.end() && is_header(split_cells(header->text, separator),
                                           split_cells(records.back().text, separator))) {
    records.erase(records.begin(), header);
  }
}

}  // namespace

/// The one that yields the most numbers, or the most cells if there are no numbers. Categories such
/// as "grade 2" hold spaces and numbers, so there spaces and bars come last.
char find_separator(std::span<const Record> lines, bool takes_words) {
  const std::vector<Record> sample = sample_of(lines);
  const auto merit = [&](char separator) {
    const std::vector<Cell> cells = first_cells(sample, separator);
    if (takes_words) {
      const bool is_also_in_words = separator == ' ' || separator == '|';
      return is_also_in_words ? std::pair(std::ssize(sample) + 1, std::ssize(cells))
                              : std::pair(std::ssize(cells), Index{0});
    }
    const Index words = std::ranges::count_if(cells, is_word);
    const Index numbers = std::ssize(cells) - words;
    return std::pair(numbers, numbers > 0 ? -words : words);
  };
  const char best = std::ranges::max({',', '\t', ';'}, {}, merit);
  const char other = std::ranges::max({' ', '|'}, {}, merit);
  return merit(other) > merit(best) && !leaves_only_numbers(sample, best) ? other : best;
}

bool is_key_heading(std::string_view heading) {
  constexpr std::array<std::string_view, 16> words{
      "sample", "subject", "patient",  "cell", "gene",   "entrez", "probe", "feature",
      "row",    "index",   "unnamed0", "name", "number", "no",     "id",    "barcode"};
  std::string letters;
  for (const unsigned char c : heading) {
    if (std::isalnum(c) != 0) letters += static_cast<char>(std::tolower(c));
  }
  std::string_view rest = letters;
  const auto starts_rest = [&](std::string_view word) { return rest.starts_with(word); };
  while (std::ranges::any_of(words, starts_rest))
    rest.remove_prefix(std::ranges::find_if(words, starts_rest)->size());
  return !letters.empty() && rest.empty() && letters != "no";
}

void take_header(TableLayout& layout, const Record& record, Index usual_width) {
  std::vector<Cell> cells = split_cells(record.text, layout.separator);
  // R's write.table leaves out the cell above the row names.
  if (std::ssize(cells) + 1 == usual_width) cells.insert(cells.begin(), Cell{});
  layout.first_line = record.line;
  layout.width = std::max(extent_of(cells), std::min(std::ssize(cells), usual_width));
  for (const Cell& cell : std::span(cells).first(layout.width))
    layout.header.push_back(cell_to_name(cell, record.line));
}

Index extent_of(std::span<const Cell> cells) {
  Index extent = std::ssize(cells);
  while (extent > 0 && cells[extent - 1].text.empty()) --extent;
  return extent;
}

void refuse_width(const TableLayout& layout, const Record& record) {
  throw InvalidInput(
      fmt::format("line {} has {} where {} were expected", record.line,
                  format_count(std::ssize(split_cells(record.text, layout.separator)), "cell"),
                  format_count(layout.width)));
}

bool fits_as_row(const TableLayout& layout, const Record& comment) {
  return extent_of(split_cells(comment.text.substr(1), layout.separator)) == layout.width;
}

TableLayout find_layout(std::vector<Record>& rows, std::span<const Record> comments, char separator,
                        const TextOptions& options, Monitor& monitor) {
  const std::vector<Record> sample = sample_of(rows);
  TableLayout layout{separator,
                     options.decimal_comma.value_or(has_decimal_comma(sample, separator))};
  const Index usual_width = usual_extent(sample, separator);

  // Above names and one column of words, a header looks like a title.
  if (!options.takes_words || usual_width > 2) drop_titles(rows, separator, usual_width);
  const std::vector<Cell> first = split_cells(rows.front().text, separator);
  if (options.header.value_or(
          is_header(first, split_cells(sample.front().text, separator)) &&
          !(options.takes_words && is_row_of_categories(first, rows, separator)))) {
    take_header(layout, rows.front(), usual_width);
    rows.erase(rows.begin());
    if (rows.empty()) throw InvalidInput("there is a header, but there are no samples");
  } else {
    layout.width = std::max(usual_width, extent_of(first));
    layout.first_line = rows.front().line;
    // As NumPy's savetxt writes a header.
    const auto above = std::ranges::find(comments, layout.first_line - 1, &Record::line);
    if (options.header != false && above != comments.end() && fits_as_row(layout, *above))
      take_header(layout, {above->text.substr(1), above->line}, layout.width);
  }
  const bool has_row_names = options.row_names
                                 ? *options.row_names
                                 : first_column_holds_names(layout, rows, options, monitor);
  layout.first_number = has_row_names ? 1 : 0;
  return layout;
}

}  // namespace causalfold
