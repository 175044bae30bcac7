#include "core/io/column_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "core/base/error.hpp"
#include "core/base/wording.hpp"
#include "core/io/delimited.hpp"

namespace causalfold {

std::vector<std::string> unique_names(std::vector<std::string> names, Index count,
                                      Monitor& monitor) {
  names.resize(count);
  for (Index i = 0; i < count; ++i) {
    if (names[i].empty()) names[i] = fmt::format("V{}", i + 1);
  }
  std::unordered_set<std::string> taken(names.begin(), names.end());
  if (std::ssize(taken) == count) return names;
  std::unordered_map<std::string, int> last_suffix;
  std::vector<std::string> renamed;
  for (std::string& name : names) {
    const auto [use, is_first] = last_suffix.try_emplace(name, 0);
    if (is_first) continue;
    while (!taken.insert(name).second) name = fmt::format("{}.{}", use->first, ++use->second);
    renamed.push_back(fmt::format("{} as {}", use->first, name));
  }
  monitor.warn(fmt::format("repeated names were given a suffix: {}", format_list(renamed)));
  return names;
}

std::vector<std::string> names_for(const Model& model, std::vector<std::string> names, Index count,
                                   Monitor& monitor) {
  const bool model_has_names = model.unnamed_columns == 0;
  if (model_has_names && !names.empty()) return names;
  const Index expected = model_has_names ? std::ssize(model.columns) : model.unnamed_columns;
  if (count != expected)
    throw InvalidInput(fmt::format(
        "it has {} and the model {}, and without names on both sides they cannot be matched",
        format_count(count, "column"), format_count(expected)));
  if (model_has_names || !names.empty())
    monitor.warn(
        fmt::format("the {} has no names for its columns, so they were matched by their order",
                    model_has_names ? "data" : "model"));
  return model_has_names ? model.columns : std::vector<std::string>();
}

std::vector<std::string> split_names(std::string_view list) {
  std::vector<std::string> names;
  for (const Cell& cell : split_cells(list, ',')) {
    if (!cell.text.empty()) names.push_back(cell.unescaped());
  }
  return names;
}

std::string join_names(std::span<const std::string> names) {
  std::string list;
  for (const std::string& name : names) {
    if (!list.empty()) list += ',';
    list +=
        split_names(name) == std::vector{name} && !name.starts_with('"') ? name : quoted_cell(name);
  }
  return list;
}

std::vector<Index> find_named_columns(std::span<const std::string> headings,
                                      std::string_view list) {
  std::vector<Index> places;
  for (const std::string& name : split_names(list)) {
    places.push_back(std::ranges::find(headings, name) - headings.begin());
    if (places.back() < std::ssize(headings)) continue;
    std::vector<std::string> named;
    std::ranges::remove_copy(headings, std::back_inserter(named), "");
    throw InvalidInput(fmt::format("it has no column {}; it has {}", name,
                                   named.empty() ? "none" : format_list(named)));
  }
  return places;
}

}  // namespace causalfold
