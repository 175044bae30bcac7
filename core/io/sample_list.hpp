// Matches the lines of a second file, such as labels or covariates, with the samples of the data.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/base/input_rows.hpp"

namespace causalfold {

struct SampleList {
  std::span<const std::string> names;  ///< Of all rows of the input; empty if it has none.
  const InputRows& rows;
};

inline constexpr Index unlisted_row = -1;

/// For each of the `names`, its last place among the `keys`, or `unlisted_row`. Keys that are the
/// names in their order, perhaps below a heading, may repeat, as barcodes do. Otherwise `on_repeat`
/// gets the two places of each key that comes again.
[[nodiscard]] std::vector<Index> places_among_keys(
    std::span<const std::string> names, std::span<const std::string> keys,
    const std::function<void(Index earlier, Index later)>& on_repeat);

/// Takes those places. @throws InvalidInput naming a sample in use that the keys lack.
void require_all_listed(std::span<const Index> places, std::span<const std::string> names,
                        std::span<const std::string> keys, const InputRows& rows);

}  // namespace causalfold
