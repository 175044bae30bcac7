// NumPy's .npy format, versions 1 to 3.
#pragma once

#include <string_view>

#include "core/base/resources.hpp"
#include "core/io/input.hpp"
#include "core/io/table.hpp"

namespace causalfold {

[[nodiscard]] bool is_npy(std::string_view bytes);

/// Reads floats, integers or booleans, in either order and byte order. A vector is one column.
/// @throws InvalidInput for anything else.
[[nodiscard]] Table read_npy(Input input, const Resources& resources);

/// A file of float64 is this header, and then the bytes of its rows.
[[nodiscard]] std::string npy_header(Index rows, Index cols);
[[nodiscard]] std::string npy_bytes(MatrixView values);

}  // namespace causalfold
