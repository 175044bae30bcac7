#include "core/base/matrix.hpp"

#include <atomic>

#include "core/base/parallel.hpp"
#include "core/base/reductions.hpp"

namespace causalfold {
namespace {

/// Zero times any other number is NaN, and the sum needs no branch.
bool are_rows_finite(MatrixView values) {
  if (values.is_contiguous())
    return sum_over(values.rows() * values.cols(),
                    [all = values.data()](Index i) { return 0 * all[i]; }) == 0;
  double sum = 0;
  for (Index i = 0; i < values.rows(); ++i)
    sum += sum_over(values.cols(), [=](Index j) { return 0 * values(i, j); });
  return sum == 0;
}

}  // namespace

bool is_finite_throughout(MatrixView values, int threads) {
  if (values.is_by_columns()) values = values.transposed();
  const Index chunk = rows_per_task(values.cols());
  std::atomic<bool> is_finite = true;
  parallel_for(threads, ceil_divide(values.rows(), chunk), 1, [&](Index task) {
    const Index first = task * chunk;
    if (!are_rows_finite(values.middle_rows(first, std::min(chunk, values.rows() - first))))
      is_finite = false;
  });
  return is_finite;
}

}  // namespace causalfold
