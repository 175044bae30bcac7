#include "core/io/label_file.hpp"
#include "core/manifold/ica.hpp"
#include "core/manifold/linear.hpp"
#include "core/manifold/ppca.hpp"
#include "core/manifold/sparse_pca.hpp"
#include "tools/cli/embed.hpp"

namespace causalfold::cli {
namespace {

void add_pca(CLI::App& embed) {
  if (is_needless(embed, "pca")) return;
  const auto options = std::make_shared<PcaOptions>();
  const Method method = [options](PointRun& run, Json& /*shown*/) {
    options->seed = run.seed();
    const AnyPoints points = run.points();
    return points.dense ? pca(run.backend(), *points.dense, *options, run.monitor())
                        : pca(run.backend(), *points.sparse, *options, run.monitor());
  };
  with_dims(add_embedding(embed, {.name = "pca", .input = {.sparse = SparseUse::keep}},
                          "Principal components", Takes::points, method),
            options->dims);
}

/// For a method that improves on the principal components step by step.
template <class Options>
void add_iterative(CLI::App& embed, const PointCommand& command, const std::string& help,
                   Embedding (*fit)(Backend&, MatrixView, const Options&, Monitor&)) {
  if (is_needless(embed, command.name)) return;
  const auto options = std::make_shared<Options>();
  const Method method = [options, fit](PointRun& run, Json& shown) {
    shown = {{"iterations", options->iterations}};
    options->seed = run.seed();
    return fit(run.backend(), run.values(), *options, run.monitor());
  };
  CLI::App& sub = add_embedding(embed, command, help, Takes::points, method);
  add_iterations(with_dims(sub, options->dims), options->iterations);
}

void add_lda(CLI::App& embed) {
  if (is_needless(embed, "lda")) return;
  const auto options = std::make_shared<LdaOptions>();
  const Method method = [options](PointRun& run, Json& /*shown*/) {
    options->seed = run.seed();
    return lda(run.backend(), run.values(), number_labels(run.dataset().labels), *options,
               run.monitor());
  };
  with_dims(add_embedding(embed, {.name = "lda", .needs_labels = true},
                          "The axes that best separate known classes", Takes::points, method),
            options->dims);
}

}  // namespace

void add_linear_embeddings(CLI::App& embed) {
  add_pca(embed);
  add_iterative(embed, {.name = "ppca", .input = {.missing = MissingPolicy::keep}},
                "Probabilistic PCA, which takes missing values", ppca);
  add_iterative(embed, {.name = "ica"}, "Independent components", ica);
  add_lda(embed);
  add_on_heat_graph(embed, "lpp", "The projection that best keeps neighbors close", lpp);
}

}  // namespace causalfold::cli
