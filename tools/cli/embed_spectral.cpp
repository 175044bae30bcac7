#include "core/base/error.hpp"
#include "core/manifold/diffusion.hpp"
#include "core/manifold/eigenmap.hpp"
#include "core/manifold/isomap.hpp"
#include "core/manifold/kernel_pca.hpp"
#include "core/manifold/lle.hpp"
#include "core/manifold/mvu.hpp"
#include "core/manifold/pca.hpp"
#include "tools/cli/embed.hpp"

namespace causalfold::cli {
namespace {

const std::map<std::string, Kernel> kernels{
    {"gaussian", Kernel::gaussian}, {"polynomial", Kernel::polynomial}, {"linear", Kernel::linear}};

void add_mds(CLI::App& embed) {
  if (is_needless(embed, "mds")) return;
  const auto options = std::make_shared<ScalingOptions>();
  const Method method = [options](PointRun& run, Json& shown) {
    shown = {{"landmarks", or_null(options->landmarks)}};
    const Metric metric = run.neighbor_options().metric;
    if (run.saves_model() && metric != Metric::euclidean)
      throw InvalidInput("--save-model needs mds with the Euclidean metric");
    return mds(run.backend(), run.values(), {*options, metric, run.seed()}, run.monitor());
  };
  CLI::App& sub = add_embedding(embed, {.name = "mds"}, "Classical scaling of the distances",
                                Takes::metric, method);
  add_landmarks(with_dims(sub, options->dims), options->landmarks);
}

void add_kernel_pca(CLI::App& embed) {
  if (is_needless(embed, "kpca")) return;
  const auto options = std::make_shared<KernelPcaOptions>();
  const Method method = [options](PointRun& run, Json& shown) {
    shown = {{"kernel", word_for(kernels, options->kernel)},
             {"gamma", or_null(options->gamma)},
             {"degree", options->degree},
             {"coef0", options->coef0},
             {"landmarks", or_null(options->scaling.landmarks)}};
    options->seed = run.seed();
    return kernel_pca(run.backend(), run.values(), *options, run.monitor());
  };
  CLI::App& sub = add_embedding(embed, {.name = "kpca"}, "Kernel PCA", Takes::points, method);
  add_landmarks(with_dims(sub, options->scaling.dims), options->scaling.landmarks);
  add_choice(sub, "--kernel", options->kernel, kernels,
             "exp(-G distance^2), the default; (G x'y + C)^N; or x'y");
  sub.add_option("--gamma", options->gamma, "Default: from the data's spread")->option_text("G");
  sub.add_option("--degree", options->degree, "Default: 3")->option_text("N");
  sub.add_option("--coef0", options->coef0, "Default: 1")->option_text("C");
}

void add_isomap(CLI::App& embed) {
  if (is_needless(embed, "isomap")) return;
  const auto options = std::make_shared<IsomapOptions>();
  const Method method = [options](PointRun& run, Json& shown) {
    shown = {{"landmarks", or_null(options->scaling.landmarks)}, {"conformal", options->conformal}};
    options->neighbors = run.neighbor_options();
    return isomap(run.backend(), run.data(), *options, run.monitor());
  };
  CLI::App& sub =
      add_embedding(embed, {.name = "isomap"}, "Keep the distances along the neighbor graph",
                    Takes::given_neighbors, method);
  add_landmarks(with_dims(sub, options->scaling.dims), options->scaling.landmarks);
  sub.add_flag("--conformal", options->conformal, "C-Isomap: even out the density of the points");
}

void add_lle(CLI::App& embed, const std::string& name, const std::string& help,
             LleVariant variant) {
  if (is_needless(embed, name)) return;
  const auto options = std::make_shared<LleOptions>(LleOptions{.variant = variant});
  const Method method = [options](PointRun& run, Json& shown) {
    shown = {{"landmarks", or_null(options->landmarks)},
             {"regularization", options->regularization}};
    options->neighbors = run.neighbor_options();
    return lle(run.backend(), run.data(), *options, run.monitor());
  };
  CLI::App& sub = add_embedding(embed, {.name = name}, help, Takes::given_neighbors, method);
  add_landmarks(with_dims(sub, options->dims), options->landmarks);
  sub.add_option("--regularization", options->regularization,
                 "Of the weights that rebuild a point. Default: 0.001")
      ->option_text("R");
}

void add_diffusion(CLI::App& embed) {
  if (is_needless(embed, "diffusion")) return;
  const auto options = std::make_shared<DiffusionOptions>();
  const Method method = [options](PointRun& run, Json& shown) {
    shown = {{"epsilon", or_null(options->epsilon)},
             {"alpha", options->alpha},
             {"time", options->time},
             {"all_pairs", or_null(options->all_pairs)}};
    options->neighbors = run.neighbor_options();
    return diffusion_map(run.backend(), run.data(), *options, run.monitor());
  };
  CLI::App& sub = add_embedding(embed, {.name = "diffusion"}, "The slowest modes of a random walk",
                                Takes::given_neighbors, method);
  with_dims(sub, options->dims);
  sub.add_option("--epsilon", options->epsilon,
                 "Weigh a pair by exp(-distance^2 / E). Default: E adapts to the density")
      ->option_text("E");
  sub.add_option("--alpha", options->alpha, "How much of the density to divide out. Default: 1")
      ->option_text("A");
  sub.add_option("--time", options->time, "The steps of the walk. Default: 1")->option_text("T");
  add_choice(sub, "--pairs", options->all_pairs,
             std::map<std::string, bool>{{"all", true}, {"neighbors", false}},
             "Those that have a weight. Default: all, up to 2,000 points");
}

void add_mvu(CLI::App& embed) {
  if (is_needless(embed, "mvu")) return;
  const auto options = std::make_shared<MvuOptions>();
  const Method method = [options](PointRun& run, Json& shown) {
    shown = {{"rank", or_null(options->rank)}, {"iterations", options->iterations}};
    options->neighbors = run.neighbor_options();
    return mvu(run.backend(), run.data(), *options, run.monitor());
  };
  CLI::App& sub = add_embedding(embed, {.name = "mvu"}, "Maximum variance unfolding",
                                Takes::given_neighbors, method);
  add_iterations(with_dims(sub, options->dims), options->iterations);
  sub.add_option("--rank", options->rank, "The dimensions to unfold in. Default: --dims + 2")
      ->option_text("N");
}

}  // namespace

void add_spectral_embeddings(CLI::App& embed) {
  add_mds(embed);
  add_kernel_pca(embed);
  add_isomap(embed);
  add_lle(embed, "lle", "Locally linear embedding", LleVariant::standard);
  add_lle(embed, "mlle", "Modified LLE, with several weight vectors", LleVariant::modified);
  add_lle(embed, "hlle", "Hessian LLE", LleVariant::hessian);
  add_lle(embed, "ltsa", "Local tangent space alignment", LleVariant::tangent);
  add_on_heat_graph(embed, "eigenmap", "Laplacian eigenmaps: keep neighbors close", eigenmap);
  add_diffusion(embed);
  add_mvu(embed);
}

}  // namespace causalfold::cli
