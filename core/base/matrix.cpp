#include "core/base/matrix.hpp"

#include <atomic>
#include <cstdlib>

#include "core/base/parallel.hpp"
#include "core/base/reductions.hpp"

namespace causalfold {

bool is_finite_throughout(MatrixView values, int threads) {
  if (values.is_by_columns()) values = values.transposed();
  std::atomic<bool> is_finite = true;
  parallel_for(threads, values.rows(), rows_per_task(values.cols()), [&](Index i) {
    if (sum_over(values.cols(), [=](Index j) { return 0 * values(i, j); }) != 0) is_finite = false;
  });
  return is_finite;
}

}  // namespace causalfold
