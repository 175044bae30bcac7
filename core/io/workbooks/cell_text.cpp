#include "core/io/workbooks/cell_text.hpp"

#include <fmt/format.h>

#include <boost/locale/encoding_utf.hpp>
#include <charconv>
#include <chrono>
#include <cmath>

#include "core/io/number_cell.hpp"

namespace causalfold {

int whole_number(std::string_view text) {
  int number = -1;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

std::string without_escapes(std::string_view text) {
  constexpr std::size_t length = 7;
  std::string plain;
  for (std::size_t at = 0; (at = text.find("_x")) != std::string_view::npos;) {
    plain += text.substr(0, at);
    text.remove_prefix(at);
    std::uint16_t unit = 0;
    const bool is_escape =
        text.size() >= length && text[length - 1] == '_' &&
        std::from_chars(&text[2], &text[length - 1], unit, 16).ptr == &text[length - 1];
    plain += is_escape ? boost::locale::conv::utf_to_utf<char>(&unit, &unit + 1) : "_";
    text.remove_prefix(is_escape ? length : 1);
  }
  return plain.append(text);
}

bool is_date_format(int id, std::string_view code) {
  // Section 18.8.30, with the East Asian formats.
  if (code.empty()) {
    return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 45 && id <= 47) ||
           (id >= 50 && id <= 58);
  }
  for (std::size_t at = 0; at < code.size(); ++at) {
    const char c = code[at];
    if (std::string_view("dmyhsDMYHS").find(c) != std::string_view::npos) return true;
    if (c == '\\' || c == '_' || c == '*') ++at;
    if (c == '"' || c == '[') at = std::min(code.find(c == '[' ? ']' : c, at + 1), code.size());
  }
  return false;
}

std::string date_text(std::string_view serial, bool counts_from_1904) {
  using namespace std::chrono;
  constexpr double year_10000 = 2'958'466;
  const double count = parse_number(serial, false).value_or(NAN);
  if (!(count >= 0 && count < year_10000)) return std::string(serial);
  // Excel counts a 29 February 1900, which there was not.
  const sys_days origin =
      counts_from_1904 ? sys_days(1904y / 1 / 1) : sys_days(1899y / 12 / (count < 60 ? 31 : 30));
  const sys_seconds moment = origin + seconds(std::llround(count * 86400));
  const sys_days midnight = floor<days>(moment);
  const year_month_day date(midnight);
  const hh_mm_ss time(moment - midnight);
  const std::string text =
      fmt::format("{}-{:02}-{:02}", int{date.year()}, unsigned{date.month()}, unsigned{date.day()});
  return moment == midnight ? text
                            : fmt::format("{} {:02}:{:02}:{:02}", text, time.hours().count(),
                                          time.minutes().count(), time.seconds().count());
}

}  // namespace causalfold
