#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/manifold/placement.hpp"

namespace causalfold {

/// Names the unnamed V1, V2, ..., and gives later uses of a name the first free suffix .1, .2, ...
[[nodiscard]] std::vector<std::string> unique_names(std::vector<std::string> names, Index count,
                                                    Monitor& monitor);

/// The names by which a model knows a file's columns. Where either has none, they go by position.
/// @throws InvalidInput if their numbers then differ.
[[nodiscard]] std::vector<std::string> names_for(const Model& model, std::vector<std::string> names,
                                                 Index count, Monitor& monitor);

/// Names that are separated by commas, and quoted as in CSV.
[[nodiscard]] std::vector<std::string> split_names(std::string_view list);

/// The inverse of `split_names`.
[[nodiscard]] std::string join_names(std::span<const std::string> names);

/// The places of the headings in a list such as "batch,sex". @throws InvalidInput if one is absent.
[[nodiscard]] std::vector<Index> find_named_columns(std::span<const std::string> headings,
                                                    std::string_view list);

}  // namespace causalfold
