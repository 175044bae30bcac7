#include "core/manifold/repeats.hpp"

#include <bit>
#include <string_view>

#include "core/base/parallel.hpp"

namespace causalfold {
namespace {

std::vector<std::size_t> hash_rows(MatrixView rows, int threads) {
  std::vector<std::size_t> hashes(rows.rows());
  const Index chunk = rows_per_task(rows.cols() + 8);
  parallel_for(threads, ceil_divide(rows.rows(), chunk), 1, [&](Index task) {
    std::vector<double> row(rows.cols());
    const std::string_view bytes(reinterpret_cast<const char*>(row.data()),
                                 bytes_of<double>(rows.cols()));
    for (Index i = task * chunk; i < std::min(rows.rows(), (task + 1) * chunk); ++i) {
      for (Index j = 0; j < rows.cols(); ++j) row[j] = rows(i, j) + 0.0;  // -0 becomes 0.
      hashes[i] = std::hash<std::string_view>()(bytes);
    }
  });
  return hashes;
}

bool are_equal_rows(MatrixView rows, Index a, Index b) {
  for (Index j = 0; j < rows.cols(); ++j) {
    if (rows(a, j) != rows(b, j)) return false;
  }
  return true;
}

}  // namespace

Repeats find_repeats(MatrixView rows, int threads) {
  const std::vector<std::size_t> hashes = hash_rows(rows, threads);
  // Open addressing: a node for each of a million points would cost more than their search.
  std::vector<Node> table(std::bit_ceil(2 * hashes.size()), -1);
  Repeats found{.point_of_row = std::vector<Node>(rows.rows())};
  for (Node i = 0; i < rows.rows(); ++i) {
    std::size_t at = hashes[i];
    const auto holds_other = [&](Node row) {
      return row >= 0 && (hashes[row] != hashes[i] || !are_equal_rows(rows, row, i));
    };
    while (holds_other(table[at & (table.size() - 1)])) ++at;
    Node& first = table[at & (table.size() - 1)];
    if (first < 0) {
      first = i;
      found.point_of_row[i] = static_cast<Node>(found.first_rows.size());
      found.first_rows.push_back(i);
    }
    found.point_of_row[i] = found.point_of_row[first];
  }
  return found;
}

}  // namespace causalfold
