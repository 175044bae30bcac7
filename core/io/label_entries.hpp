// What a file of labels holds, before it is matched with the samples. docs/files.md has the rules.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/base/resources.hpp"
#include "core/io/sample_list.hpp"

namespace causalfold {

struct LabelOptions {
  bool are_partial = false;  ///< The file may leave samples out, and lists no others.
  bool are_numeric = false;
};

struct LabelEntries {
  std::vector<std::string> labels;
  std::vector<std::string> keys;  ///< Of each label. Empty if there is a label for each row.
  std::vector<Index> lines;       ///< Of each key.
  bool keys_are_rows = false;     ///< Their numbers, and not their names.
  bool are_from_r = false;        ///< As R writes its rows' numbers, which start at 1.
  bool may_have_header = false;   ///< The first entry is one, unless its key is a sample's.
};

/// @throws InvalidInput if it has neither keys nor a label for each row.
[[nodiscard]] LabelEntries read_label_entries(const std::filesystem::path& path,
                                              const SampleList& samples,
                                              const LabelOptions& options,
                                              const Resources& resources);

}  // namespace causalfold
