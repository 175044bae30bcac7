#include "core/io/text_column.hpp"

#include "core/base/error.hpp"
#include "core/io/column_names.hpp"
#include "core/io/table_stream.hpp"

namespace causalfold {

TextColumn read_text_column(Input input, const std::string& heading) {
  Monitor unheard;
  TableStream stream(input, {.header = true, .takes_words = true}, unheard);
  const TableLayout& layout = stream.layout();
  const std::vector<Index> places = find_named_columns(layout.header, heading);
  if (places.size() != 1) throw InvalidInput("only one column may follow the file's name");
  const Index place = places.front();
  TextColumn column{.has_row_names = layout.first_number > 0 && place > 0};
  do {
    for (const Record& record : stream.rows()) {
      const std::vector<Cell> cells = split_cells(record.text, layout.separator);
      if (std::ssize(cells) < layout.width || extent_of(cells) > layout.width)
        refuse_width(layout, record);
      column.cells.push_back(cell_to_name(cells[place], record.line));
      column.lines.push_back(record.line);
      if (place > 0) column.first_cells.push_back(cell_to_name(cells.front(), record.line));
    }
    stream.read_ahead(1);
  } while (stream.advance());
  return column;
}

}  // namespace causalfold
