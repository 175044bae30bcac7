#include "core/io/neighbor_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/base/error.hpp"
#include "core/io/dataset.hpp"
#include "core/io/files.hpp"
#include "core/io/table_writer.hpp"

namespace causalfold {
namespace {

constexpr std::array<std::string_view, 3> column_names{"source", "target", "distance"};

/// By name, or else by place.
std::array<Index, 3> find_columns(const std::vector<std::string>& names) {
  std::array<Index, 3> columns{};
  for (std::size_t c = 0; c < columns.size(); ++c)
    columns[c] = std::ranges::find(names, column_names[c]) - names.begin();
  if (std::ranges::max(columns) < std::ssize(names)) return columns;
  if (names == numbered_names("V", 3)) return {0, 1, 2};
  throw InvalidInput("a table of neighbors has the columns source, target and distance");
}

void require_all_in_pairs(const SparseRows& lists) {
  std::vector<bool> is_target(lists.rows());
  for (const Entry& neighbor : lists.values()) is_target[neighbor.column] = true;
  for (Index point = 0; point < lists.rows(); ++point) {
    if (is_target[point] || !lists.row(point).empty()) continue;
    throw InvalidInput(
        fmt::format("no pair has the point {}, which may be far from all others or a dropped row; "
                    "give DATA too, with the same options",
                    point));
  }
}

SparseRows to_lists(const Dataset& table, const InputRows* rows) {
  const MatrixView cells = table.values.view();
  const auto [source, target, distance] = find_columns(table.names);
  // Without the points, a graph with more than this would have some that nothing joins.
  const Index most = rows != nullptr ? rows->count() : 2 * cells.rows();
  const auto point_at = [&](Index i, Index column) {
    const double index = cells(i, column);
    if (index < 0 || index >= static_cast<double>(most) || index != std::floor(index)) {
      throw InvalidInput(
          fmt::format("row {} has the point {}; points are numbered from 0{}", i + 1, index,
                      rows != nullptr ? fmt::format(" to {}", most - 1) : ", without gaps"));
    }
    if (rows == nullptr) return static_cast<Node>(index);
    if (const auto sample = rows->sample_at(static_cast<Index>(index)))
      return static_cast<Node>(*sample);
    throw InvalidInput(
        fmt::format("row {} has the point {}, which was left out of the data; find the neighbors "
                    "with the same options",
                    i + 1, index));
  };
  std::vector<Index> lengths(rows != nullptr ? rows->samples() : 0);
  for (Index i = 0; i < cells.rows(); ++i) {
    const Node from = point_at(i, source);
    lengths.resize(std::max<Index>(std::ssize(lengths), std::max(from, point_at(i, target)) + 1));
    if (cells(i, distance) < 0)
      throw InvalidInput(fmt::format("row {} has a negative distance", i + 1));
    ++lengths[from];
  }
  SparseRows lists(lengths);
  for (Index i = cells.rows() - 1; i >= 0; --i) {
    const Node from = point_at(i, source);
    lists.row(from)[--lengths[from]] = {cells(i, distance), point_at(i, target)};
  }
  if (rows == nullptr) require_all_in_pairs(lists);
  return lists;
}

}  // namespace

void write_neighbors(const std::filesystem::path& path, const SparseRows& lists,
                     const InputRows& rows, int threads) {
  const TableHead head{std::ssize(lists.values()), {column_names.begin(), column_names.end()}};
  write_table(path, head, threads, [&](const RowSink& sink) {
    Matrix slab(std::min<Index>(head.rows + 1, 1 << 17), 3);
    Index filled = 0;
    for (Index i = 0; i < lists.rows(); ++i) {
      for (const auto& [distance, target] : lists.row(i)) {
        std::ranges::copy(std::array{static_cast<double>(rows.row_of(i)),
                                     static_cast<double>(rows.row_of(target)), distance},
                          slab.row(filled++).begin());
        if (filled == slab.rows()) sink(slab.view().middle_rows(0, std::exchange(filled, 0)));
      }
    }
    sink(slab.view().middle_rows(0, filled));
  });
}

SparseRows read_neighbors(const std::filesystem::path& path, const InputRows* rows,
                          const Resources& resources, Monitor& monitor) {
  const Dataset table = read_dataset(path, {.text = {.row_names = false}}, resources, monitor);
  SparseRows lists;
  name_file_in_errors(path, [&] { lists = to_lists(table, rows); });
  return lists;
}

}  // namespace causalfold
