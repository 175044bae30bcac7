#pragma once

#include <span>

#include "core/graph/named_graph.hpp"

namespace causalfold {

/// The edges have the p-values of some of `hypotheses` tests, and the others are taken to be 1. The
/// control of the false discovery rate holds under any dependence (Benjamini and Yekutieli 2001).
void set_q_values(std::span<EdgeStatistics> edges, Index hypotheses);

}  // namespace causalfold
