#include "core/io/workbooks/sheet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "core/io/delimited.hpp"
#include "core/io/input_limits.hpp"
#include "core/io/workbooks/cell_text.hpp"

namespace causalfold {
namespace {

constexpr int most_sheet_rows = 1'048'576;
constexpr int most_sheet_columns = 16'384;

/// Joins the runs of a string, without the phonetic guides above them.
class RichText {
 public:
  void open(std::string_view name) { is_guide_ |= name == "rPh"; }
  void close(std::string_view name, std::string_view text) {
    if (name == "t" && !is_guide_) text_ += text;
    is_guide_ &= name != "rPh";
    if (std::ssize(text_) > most_line_bytes) throw InvalidInput("a text is longer than any cell");
  }
  [[nodiscard]] std::string take() { return without_escapes(std::exchange(text_, "")); }

 private:
  std::string text_;
  bool is_guide_ = false;
};

/// Lays out cells as lines, without the empty columns at the left.
class SheetGrid {
 public:
  SheetGrid(Index file_bytes, const Resources& resources)
      : file_bytes_(file_bytes), resources_(resources) {}

  void add(int row, int col, std::string_view text) {
    if (rows_.empty() || row > rows_.back().number) {
      rows_.push_back({row, col, col, cells_.size()});
    } else if (row < rows_.back().number || col <= rows_.back().last) {
      throw InvalidInput("the workbook is damaged: its cells are out of order");
    }
    const std::size_t gap = col - std::exchange(rows_.back().last, col);
    if (const std::size_t size = cells_.size() + gap + text.size(); size > cells_.capacity())
      reserve(cells_, static_cast<Index>(2 * size));
    cells_.append(gap, '\t').append(text);
    rows_.back().end = cells_.size();
  }

  [[nodiscard]] std::string lines() const {
    // A title may stand to the left of its table.
    const bool is_column = std::ranges::all_of(rows_, &Row::is_single);
    int left = most_sheet_columns;
    int right = 0;
    for (const Row& row : rows_) {
      if (is_column || !row.is_single()) left = std::min(left, row.first);
      right = std::max(right, row.last);
    }
    std::string text;
    reserve(text, std::ssize(cells_) + std::ssize(rows_) * (right - left + 1));
    Row before{};
    for (const Row& row : rows_) {
      text.append(row.number - before.number - 1, '\n');
      text.append(std::max(0, row.first - left), '\t');
      text.append(cells_, before.end, row.end - before.end);
      text.append(right - std::max(left, row.last), '\t') += '\n';
      before = row;
    }
    return text;
  }

  [[nodiscard]] bool empty() const { return rows_.empty(); }

 private:
  struct Row {
    int number;
    int first;
    int last;
    std::size_t end;  ///< In `cells_`.

    [[nodiscard]] bool is_single() const { return first == last; }
  };

  /// Far cells and shared strings can make a small file a large text.
  void reserve(std::string& text, Index bytes) const {
    require_usual_packing(bytes, file_bytes_);
    if (bytes > 1'000'000) resources_.require(bytes, "reading the sheet", "save it as CSV");
    text.reserve(bytes);
  }

  Index file_bytes_;
  Resources resources_;
  std::string cells_;
  std::vector<Row> rows_;
};

/// What the sheets share.
struct CellTables {
  std::vector<std::string> strings;
  std::vector<bool> is_date_style;
  bool counts_from_1904 = false;
};

class SheetReader {
 public:
  SheetReader(const CellTables& tables, SheetGrid& grid) : tables_(&tables), grid_(&grid) {}

  void open(const XmlTag& tag) {
    if (tag.name == "c") {
      col_ = column_of(tag["r"]);
      type_ = tag["t"];
      style_ = whole_number(tag["s"]);
      value_.clear();
      has_formula_ = false;
    } else if (tag.name == "row") {
      row_ = tag["r"].empty() ? row_ + 1 : whole_number(tag["r"]);
      col_ = 0;
    }
    if (row_ < 0 || row_ > most_sheet_rows || col_ > most_sheet_columns)
      throw InvalidInput("a cell lies outside a sheet's 1,048,576 rows and 16,384 columns");
    inline_text_.open(tag.name);
  }

  void close(std::string_view name, std::string_view text) {
    inline_text_.close(name, text);
    if (name == "v") value_ = text;
    // Other formulas, such as those of rules, come after the cells.
    has_formula_ |= name == "f";
    if (name != "c") return;
    if (row_ == 0) throw InvalidInput("the workbook is damaged: a cell is in no row");
    if (has_formula_ && value_.empty() && type_ != "str") {
      throw InvalidInput(fmt::format(
          "the formula in row {}, column {} has no saved value; open the workbook in a spreadsheet "
          "program and save it again",
          row_, col_));
    }
    if (const std::string cell = cell_text(); !cell.empty()) grid_->add(row_, col_, cell);
  }

 private:
  /// From 1. A cell without a reference, such as AB12, follows the one before it.
  [[nodiscard]] int column_of(std::string_view reference) const {
    int col = 0;
    for (const char c : reference.substr(0, 4)) {
      if (c >= 'A' && c <= 'Z') col = 26 * col + (c - 'A' + 1);
    }
    return col == 0 ? col_ + 1 : col;
  }

  [[nodiscard]] std::string cell_text() {
    const auto word = [](std::string_view text) { return text.empty() ? "" : quoted_cell(text); };
    if (type_ == "inlineStr") return word(inline_text_.take());
    if (value_.empty()) return "";
    if (type_ == "s") {
      const int index = whole_number(value_);
      if (index < 0 || index >= std::ssize(tables_->strings))
        throw InvalidInput("the workbook is damaged: a cell names a string that it lacks");
      return word(tables_->strings[index]);
    }
    if (type_ == "b") return value_ == "0" ? "FALSE" : "TRUE";
    if ((!type_.empty() && type_ != "n") || value_.find_first_of("\t\r\n\"") != std::string::npos)
      return word(without_escapes(value_));
    const std::vector<bool>& is_date = tables_->is_date_style;
    if (style_ >= 0 && style_ < std::ssize(is_date) && is_date[style_])
      return word(date_text(value_, tables_->counts_from_1904));
    return value_;
  }

  const CellTables* tables_;
  SheetGrid* grid_;
  int row_ = 0;
  int col_ = 0;
  int style_ = 0;
  std::string type_;
  std::string value_;
  RichText inline_text_;
  bool has_formula_ = false;
};

std::vector<std::string> read_strings(XmlPackage& package, const std::string& part,
                                      const Resources& resources) {
  std::vector<std::string> strings;
  RichText text;
  Index unchecked = 0;
  package.walk(
      part, [&](const XmlTag& tag) { text.open(tag.name); },
      [&](std::string_view name, std::string_view contents) {
        text.close(name, contents);
        if (name != "si") return true;
        unchecked += bytes_of<std::string>(2) + std::ssize(strings.emplace_back(text.take()));
        if (unchecked > 16'000'000)
          resources.require(std::exchange(unchecked, 0), "reading its strings", "save it as CSV");
        return true;
      });
  return strings;
}

/// For each style of a cell, whether it shows a date.
std::vector<bool> read_date_styles(XmlPackage& package, const std::string& part) {
  std::vector<bool> is_date;
  std::map<int, std::string> codes;
  bool is_cell_style = false;
  package.walk(
      part,
      [&](const XmlTag& tag) {
        const int id = whole_number(tag["numFmtId"]);
        if (tag.name == "numFmt") codes[id] = tag["formatCode"];
        is_cell_style |= tag.name == "cellXfs";
        if (is_cell_style && tag.name == "xf") is_date.push_back(is_date_format(id, codes[id]));
      },
      [](std::string_view name, std::string_view /*text*/) { return name != "cellXfs"; });
  return is_date;
}

void read_cells(XmlPackage& package, const SheetParts& parts, const Resources& resources,
                SheetGrid& grid) {
  CellTables tables{.counts_from_1904 = parts.counts_from_1904};
  if (parts.strings) tables.strings = read_strings(package, *parts.strings, resources);
  if (parts.styles) tables.is_date_style = read_date_styles(package, *parts.styles);
  SheetReader reader(tables, grid);
  package.walk(
      parts.cells, [&](const XmlTag& tag) { reader.open(tag); },
      [&](std::string_view name, std::string_view text) {
        reader.close(name, text);
        return true;
      });
}

}  // namespace

std::string sheet_text(XmlPackage& package, const SheetParts& parts, const Resources& resources) {
  SheetGrid grid(package.size(), resources);
  read_cells(package, parts, resources, grid);
  return grid.empty() ? "" : grid.lines();
}

}  // namespace causalfold
