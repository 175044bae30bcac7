#include "core/io/workbooks/workbook.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <map>
#include <vector>

#include "core/base/error.hpp"
#include "core/base/wording.hpp"
#include "core/io/workbooks/cell_text.hpp"
#include "core/io/workbooks/sheet.hpp"

namespace causalfold {
namespace {

struct Sheet {
  std::string name;
  std::string part;
  bool is_visible;
};

class Workbook {
 public:
  explicit Workbook(std::string_view bytes) : package_(bytes) {
    const std::string main = package_.has("_rels/.rels") ? parts_of("")["officeDocument"] : "";
    if (!main.ends_with(".xml")) refuse_other_archive();
    parts_ = parts_of(main);
    package_.walk(main, [&](const XmlTag& tag) {
      if (tag.name == "workbookPr")
        counts_from_1904_ |= tag["date1904"] == "1" || tag["date1904"] == "true";
      if (tag.name != "sheet") return;
      sheets_.push_back({without_escapes(tag["name"]), parts_[std::string(tag["id"])],
                         tag["state"].empty() || tag["state"] == "visible"});
    });
    constexpr std::size_t most_sheets = 10'000;
    if (sheets_.empty() || sheets_.size() > most_sheets) refuse_other_archive();
  }

  [[nodiscard]] std::string read(const std::string& wanted, const Resources& resources) {
    const Sheet& sheet = wanted.empty() ? only_filled_sheet() : sheet_named(wanted);
    const auto part_for = [&](const std::string& type) {
      return parts_.contains(type) ? std::optional(parts_[type]) : std::nullopt;
    };
    std::string text = sheet_text(
        package_, {sheet.part, part_for("sharedStrings"), part_for("styles"), counts_from_1904_},
        resources);
    if (text.empty()) throw InvalidInput(fmt::format("the sheet {} is empty", sheet.name));
    return text;
  }

 private:
  [[noreturn]] static void refuse_other_archive() {
    throw InvalidInput(
        "this zip archive is no .xlsx workbook; unpack it, or save an .ods or .xlsb file as .xlsx, "
        "and a .npz file's array as .npy");
  }

  /// The parts that a part refers to, both by their ids and by the last words of their types.
  std::map<std::string, std::string> parts_of(const std::filesystem::path& part) {
    std::map<std::string, std::string> parts;
    const std::filesystem::path folder = part.parent_path();
    package_.walk(folder / "_rels" / (part.filename() += ".rels"), [&](const XmlTag& tag) {
      const std::string_view type = tag["Type"];
      parts[std::string(tag["Id"])] = parts[std::string(type.substr(type.rfind('/') + 1))] =
          (folder / tag["Target"]).lexically_normal().relative_path();
    });
    return parts;
  }

  [[nodiscard]] const Sheet& sheet_named(const std::string& wanted) const {
    std::vector<std::string> names;
    for (const Sheet& sheet : sheets_) {
      if (sheet.name == wanted) return sheet;
      names.push_back(sheet.name);
    }
    const int number = whole_number(wanted);
    if (number >= 1 && number <= std::ssize(sheets_) && std::to_string(number) == wanted)
      return sheets_[number - 1];
    throw InvalidInput(
        fmt::format("it has no sheet {}; its sheets are {}", wanted, format_list(names)));
  }

  [[nodiscard]] const Sheet& only_filled_sheet() {
    if (sheets_.size() == 1) return sheets_.front();
    std::vector<std::string> filled;
    std::map<std::string, bool> has_values;
    for (const Sheet& sheet : sheets_) {
      if (!sheet.is_visible || !has_values.emplace(sheet.part, false).second) continue;
      bool& found = has_values[sheet.part];
      package_.walk(
          sheet.part, [&](const XmlTag& tag) { found |= tag.name == "v" || tag.name == "is"; },
          [&](std::string_view /*name*/, std::string_view /*text*/) { return !found; });
      if (found) filled.push_back(sheet.name);
    }
    if (filled.size() < 2) return filled.empty() ? sheets_.front() : sheet_named(filled.front());
    throw InvalidInput(
        fmt::format("several sheets have values: {}; choose one with --sheet NAME for the data, or "
                    "with :sheet=NAME after any file's name",
                    format_list(filled)));
  }

  XmlPackage package_;
  std::map<std::string, std::string> parts_;
  std::vector<Sheet> sheets_;
  bool counts_from_1904_ = false;
};

}  // namespace

std::string read_sheet(std::string_view bytes, const std::string& sheet,
                       const Resources& resources) {
  return Workbook(bytes).read(sheet, resources);
}

}  // namespace causalfold
