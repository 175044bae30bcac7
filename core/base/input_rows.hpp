// A row number that a user gives or sees is a row of the input, also after some were left out.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/base/error.hpp"
#include "core/base/index.hpp"

namespace causalfold {

/// Which rows of an input are the samples in use. Both are counted from 0.
class InputRows {
 public:
  InputRows() = default;
  explicit InputRows(Index count) : count_(count) {}

  /// `kept` is ascending, and not empty.
  InputRows(Index count, std::span<const Index> kept) : count_(count) {
    if (std::ssize(kept) < count) kept_.assign(kept.begin(), kept.end());
  }

  [[nodiscard]] Index count() const { return count_; }
  [[nodiscard]] bool are_all_kept() const { return kept_.empty(); }
  [[nodiscard]] Index samples() const { return are_all_kept() ? count_ : std::ssize(kept_); }
  [[nodiscard]] Index row_of(Index sample) const { return are_all_kept() ? sample : kept_[sample]; }

  /// Nothing if there is no such row, or it was left out.
  [[nodiscard]] std::optional<Index> sample_at(Index row) const {
    if (are_all_kept()) return row >= 0 && row < count_ ? std::optional(row) : std::nullopt;
    const auto found = std::ranges::lower_bound(kept_, row);
    if (found == kept_.end() || *found != row) return std::nullopt;
    return found - kept_.begin();
  }

  /// Takes a value for each row, and leaves one for each sample.
  template <class T>
  [[nodiscard]] std::vector<T> pick(std::vector<T> by_row) const {
    if (are_all_kept()) return by_row;
    std::vector<T> by_sample;
    by_sample.reserve(kept_.size());
    for (const Index row : kept_) by_sample.push_back(std::move(by_row[row]));
    return by_sample;
  }

 private:
  Index count_ = 0;
  std::vector<Index> kept_;  ///< Empty if all are.
};

/// A fault of one row of a method's data. Its message starts with the row's number, from 1.
class InvalidRow : public InvalidInput {
 public:
  /// `fault` goes on from that number, as " has no label" does.
  InvalidRow(Index row, const std::string& fault)
      : InvalidInput(place_of(row) + fault), row_(row) {}

  /// For a method whose data were the samples of `rows`.
  [[nodiscard]] InvalidRow in_input(const InputRows& rows) const {
    return {row_ < rows.samples() ? rows.row_of(row_) : row_, what() + place_of(row_).size()};
  }

 private:
  static std::string place_of(Index row) { return "row " + std::to_string(row + 1); }

  Index row_;
};

}  // namespace causalfold
