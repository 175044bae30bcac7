#pragma once

#include <optional>
#include <string>

#include "core/base/resources.hpp"
#include "core/io/workbooks/xml_package.hpp"

namespace causalfold {

/// The parts of a package that give a sheet's cells their values.
struct SheetParts {
  std::string cells;
  std::optional<std::string> strings;
  std::optional<std::string> styles;
  bool counts_from_1904 = false;
};

/// The text that `read_sheet` describes; empty if no cell has a value.
/// @throws InvalidInput if a part is damaged.
[[nodiscard]] std::string sheet_text(XmlPackage& package, const SheetParts& parts,
                                     const Resources& resources);

}  // namespace causalfold
