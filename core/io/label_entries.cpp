#include "core/io/label_entries.hpp"

#include <fmt/format.h>

#include <unordered_set>

#include "core/base/wording.hpp"
#include "core/io/containers.hpp"
#include "core/io/files.hpp"
#include "core/io/npy.hpp"
#include "core/io/number_cell.hpp"
#include "core/io/table_layout.hpp"
#include "core/io/text_column.hpp"

namespace causalfold {
namespace {

bool is_label_heading(std::string_view text) {
  constexpr std::array<std::string_view, 4> headings{"label", "labels", "class", "target"};
  return std::ranges::find(headings, lowercase(text)) != headings.end();
}

LabelEntries entries_of_array(const Table& table, Index rows) {
  if (table.cols() != 1 || table.rows() != rows) {
    throw InvalidInput(
        fmt::format("the array is {} by {}; it takes a number for each of {}, NaN for none",
                    table.rows(), table.cols(), format_count(rows, "sample")));
  }
  std::vector<std::string> labels(rows);
  for (Index i = 0; i < rows; ++i) labels[i] = fmt::to_string(table.values.view()(i, 0));
  return {std::move(labels)};
}

/// By name where both sides have names, and otherwise by order, unless the names are rows' numbers.
bool is_keyed(const TextColumn& column, const SampleList& samples) {
  const std::unordered_set<std::string_view> keys(column.first_cells.begin(),
                                                  column.first_cells.end());
  const auto is_key = [&](const std::string& name) { return keys.contains(name); };
  if (!samples.names.empty())
    return column.has_row_names || std::ranges::all_of(samples.names, is_key);
  const Index rows = samples.rows.count();
  return column.has_row_names &&
         (std::ssize(column.cells) != rows || (is_key("1") && is_key(std::to_string(rows - 1))));
}

LabelEntries entries_of_column(TextColumn column, const SampleList& samples) {
  if (is_keyed(column, samples))
    return {std::move(column.cells), std::move(column.first_cells), std::move(column.lines),
            samples.names.empty()};
  if (std::ssize(column.cells) != samples.rows.count())
    throw InvalidInput(fmt::format("it has {} for {}",
                                   format_count(std::ssize(column.cells), "row"),
                                   format_count(samples.rows.count(), "sample")));
  return {std::move(column.cells)};
}

/// Whether the first line is a header, where the count of lines and the labels settle that.
bool starts_with_header(std::span<const std::string> lines, bool ends_blank, Index rows,
                        bool are_partial) {
  const Index surplus = std::ssize(lines) - rows;
  if (surplus != 0 && surplus != 1) {
    throw InvalidInput(fmt::format(
        "it has {} for {}; give a line to each, or list samples with their labels in two columns",
        format_count(std::ssize(lines), "line"), format_count(rows, "sample")));
  }
  const std::string& first = lines.front();
  const bool is_unique = std::ranges::count(lines, first) == 1;
  if (!are_partial && surplus == 0 && is_unique && rows > 2 &&
      std::ranges::count(lines, lines[1]) > 1)
    throw InvalidInput(
        "a line is missing, if the first is a header; if it is a label, put a header above it");
  // A last line that is empty has no trace in a file that does not end its last line.
  if (is_unique && is_label_heading(first)) return true;
  if (surplus == 0) return false;
  // pandas heads an unnamed column with 0, and writes no blank line.
  if (!ends_blank && (is_unique || first == "0")) return true;
  if (is_unique && !parse_number(first, false)) return true;
  if (ends_blank) return false;
  throw InvalidInput(
      "it has a line more than there are samples; if the first is a header, write label there");
}

LabelEntries entries_line_by_line(std::vector<Record> lines, Index rows, bool are_partial) {
  const auto is_empty = [](const Record& line) { return is_blank(line.text, ' '); };
  // Where all samples should have labels, a blank line counts only if the rows need it.
  if (!are_partial) {
    while (std::ssize(lines) > rows && is_empty(lines.back())) lines.pop_back();
    if (std::ssize(lines) > rows + 1) std::erase_if(lines, is_empty);
  }
  constexpr char no_separator = '\x1f';
  std::vector<std::string> labels;
  labels.reserve(lines.size());
  for (const Record& line : lines)
    labels.push_back(cell_to_name(split_cells(line.text, no_separator).front(), line.line));
  if (starts_with_header(labels, lines.back().text.empty(), rows, are_partial))
    labels.erase(labels.begin());
  labels.resize(rows);
  return {std::move(labels)};
}

/// The first tab, comma or semicolon outside quotes, or else a space.
char label_separator(std::string_view text) {
  bool is_quoted = false;
  for (const char c : text) {
    is_quoted ^= c == '"';
    if (!is_quoted && (c == '\t' || c == ',' || c == ';')) return c;
  }
  return ' ';
}

/// A separator may also be part of the labels, as in "CD4, naive" or "T cell". What stands before
/// it then repeats, as no list of samples does.
bool lists_samples(std::span<const Record> records, char separator, const SampleList& samples) {
  const std::vector<Cell> first = split_cells(records.front().text, separator);
  std::unordered_set<std::string_view> keys;
  const bool needs_pairs = separator == ' ' || first.size() == 1;
  for (const Record& record : records.subspan(1)) {
    const std::vector<Cell> cells = split_cells(record.text, separator);
    if (needs_pairs && cells.size() != 2) return false;
    keys.insert(cells.front().text);
  }
  const Index rest = std::ssize(records) - 1;
  if (needs_pairs)
    return std::ssize(keys) == rest && rest + 1 >= std::max<Index>(samples.rows.samples(), 2);
  const auto is_key = [&](const std::string& name) { return keys.contains(name); };
  return 2 * std::ssize(keys) > rest || rest == 0 || first.front().text.empty() ||
         is_key_heading(first.front().text) ||
         std::ranges::any_of(first, is_label_heading, &Cell::text) ||
         std::ranges::any_of(samples.names, is_key);
}

struct LabelColumns {
  Index key = 0;
  Index label = 1;
  bool has_rows = false;  ///< The keys are headed so.
};

/// `last` is the last line.
LabelColumns label_columns(std::span<const Cell> header, std::span<const Cell> last,
                           std::span<const std::string> names) {
  const auto holds_names = [&](Index column) {
    return column < std::ssize(last) && std::ranges::count(names, last[column].unescaped()) > 0;
  };
  const auto place_of_heading = [&](std::string_view heading) -> Index {
    return std::ranges::find(header, heading,
                             [](const Cell& cell) { return lowercase(cell.text); }) -
           header.begin();
  };
  const Index width = std::ssize(header);
  const Index id = place_of_heading("id");
  const Index row = place_of_heading("row");
  LabelColumns columns{.has_rows = row < width && (id == width || names.empty())};
  if (columns.has_rows || id < width) columns.key = columns.has_rows ? row : id;
  columns.label = std::ranges::find_if(header, is_label_heading, &Cell::text) - header.begin();
  if (columns.label == width && width == 2) columns.label = 1 - columns.key;
  if (columns.label == columns.key) {
    if (width == 2 && holds_names(0)) return {};
    if (!is_key_heading(header[1].text) && !holds_names(1))
      throw InvalidInput(
          fmt::format("no column is headed id or row; FILE:{} takes the labels in their order",
                      header[0].text));
    columns.key = 1;
  }
  if (columns.label == width)
    throw InvalidInput(fmt::format(
        "it has {} columns, and none is headed label; FILE:COLUMN chooses one by its heading",
        width));
  return columns;
}

LabelEntries entries_of_listing(std::span<const Record> records, char separator,
                                const SampleList& samples, bool are_numeric) {
  std::vector<Cell> header = split_cells(records.front().text, separator);
  const std::string_view last_line = records.back().text;
  // R's write.table leaves out the cell above the row names.
  if (header.size() == 1) {
    header = {Cell{}, Cell{}};
    records = records.subspan(1);
  }
  const LabelColumns columns =
      label_columns(header, split_cells(last_line, separator), samples.names);
  LabelEntries entries;
  for (const Record& record : records) {
    std::vector<Cell> cells = split_cells(record.text, separator);
    if (cells.size() > header.size()) {
      throw InvalidInput(fmt::format("line {} has {}, and the first has {}", record.line,
                                     format_count(std::ssize(cells), "cell"), header.size()));
    }
    cells.resize(header.size());
    entries.keys.push_back(cell_to_name(cells[columns.key], record.line));
    entries.labels.push_back(cell_to_name(cells[columns.label], record.line));
    entries.lines.push_back(record.line);
    if (are_numeric && separator == ';') std::ranges::replace(entries.labels.back(), ',', '.');
  }
  const std::string_view key_heading = header[columns.key].text;
  // MATLAB heads the names of rows with Row.
  entries.keys_are_rows =
      samples.names.empty() || (columns.has_rows && parse_number(entries.keys.back(), false));
  entries.are_from_r = key_heading.empty() && last_line.starts_with('"');
  entries.may_have_header = entries.keys.front().empty() || is_key_heading(entries.keys.front()) ||
                            is_label_heading(entries.labels.front());
  return entries;
}

LabelEntries entries_of_text(std::string_view text, const SampleList& samples,
                             const LabelOptions& options) {
  std::vector<Record> lines = split_lines(text);
  const char separator = label_separator(text);
  const std::vector<Record> records = join_records(lines, separator);
  if (records.empty()) throw InvalidInput("it holds no label");
  return lists_samples(records, separator, samples)
             ? entries_of_listing(records, separator, samples, options.are_numeric)
             : entries_line_by_line(std::move(lines), samples.rows.count(), options.are_partial);
}

}  // namespace

LabelEntries read_label_entries(const std::filesystem::path& path, const SampleList& samples,
                                const LabelOptions& options, const Resources& resources) {
  const InputName name(path);
  Input contents = open_contents(name, resources);
  if (!name.columns.empty())
    return entries_of_column(read_text_column(std::move(contents), name.columns), samples);
  const FileBytes file(std::move(contents), resources);
  return is_npy(file.view()) ? entries_of_array(read_npy(Input::of_view(file.view()), resources),
                                                samples.rows.count())
                             : entries_of_text(file.view(), samples, options);
}

}  // namespace causalfold
