// What a workbook's cell shows.
#pragma once

#include <string>
#include <string_view>

namespace causalfold {

/// -1 if there is none.
[[nodiscard]] int whole_number(std::string_view text);

/// Replaces each _xHHHH_, by which a workbook writes what XML cannot hold.
[[nodiscard]] std::string without_escapes(std::string_view text);

/// Whether a number format shows a date or a time. `code` is empty for a built-in one.
[[nodiscard]] bool is_date_format(int id, std::string_view code);

/// "2024-03-01", with the time if there is one. A number that is no date stays as it is.
[[nodiscard]] std::string date_text(std::string_view serial, bool counts_from_1904);

}  // namespace causalfold
