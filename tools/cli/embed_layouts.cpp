#include "core/manifold/tsne.hpp"
#include "core/manifold/umap.hpp"
#include "tools/cli/embed.hpp"

namespace causalfold::cli {
namespace {

const std::map<std::string, Repulsion> repulsions{
    {"auto", Repulsion::automatic}, {"exact", Repulsion::exact}, {"grid", Repulsion::grid}};

/// `given` holds the numbers of a start that is a file.
LayoutStart start_of(PointRun& run, Dataset& given) {
  using enum LayoutStart::Kind;
  const std::map<std::string, LayoutStart::Kind> kinds{
      {"pca", pca}, {"spectral", spectral}, {"random", random}};
  const std::string& start = run.command().start;
  if (kinds.contains(start)) return {kinds.at(start)};
  given = read_dataset(start, {}, run.backend().resources(), run.monitor());
  return {.given = given.values.view()};
}

void add_tsne(CLI::App& embed, const std::string& name, const std::string& help, bool is_gaussian) {
  if (is_needless(embed, name)) return;
  const auto options = std::make_shared<TsneOptions>(TsneOptions{.is_gaussian = is_gaussian});
  const Method method = [options](PointRun& run, Json& shown) {
    shown = {
        {"k", nullptr}, {"perplexity", options->perplexity}, {"iterations", options->iterations}};
    if (!options->is_gaussian)
      shown.update({{"early_iterations", options->early_iterations},
                    {"early_exaggeration", options->early_exaggeration},
                    {"exaggeration", options->exaggeration},
                    {"repulsion", word_for(repulsions, options->repulsion)}});
    Dataset given;
    options->start = start_of(run, given);
    options->neighbors = run.neighbor_options();
    return tsne(run.backend(), run.data(), *options, run.monitor());
  };
  CLI::App& sub =
      add_embedding(embed, {.name = name, .start = "pca"}, help, Takes::given_neighbors, method);
  for (const char* option : {"-k", "--radius"}) sub.remove_option(sub.get_option(option));
  with_dims(sub, options->dims);
  sub.add_option("--perplexity", options->perplexity,
                 "About how many neighbors a point has. Default: 30")
      ->option_text("P");
  add_iterations(sub, options->iterations, is_gaussian ? "In all" : "After the early ones");
  if (is_gaussian) return;
  sub.add_option("--early-iterations", options->early_iterations, "In which clusters form")
      ->capture_default_str();
  sub.add_option("--early-exaggeration", options->early_exaggeration, "Of the pull, in those")
      ->capture_default_str();
  sub.add_option("--exaggeration", options->exaggeration,
                 "From then on; above 1, clusters are tighter")
      ->capture_default_str();
  add_choice(sub, "--repulsion", options->repulsion, repulsions,
             "Default: auto, which is exact for a few thousand points");
}

void add_umap(CLI::App& embed) {
  if (is_needless(embed, "umap")) return;
  const auto options = std::make_shared<UmapOptions>();
  const Method method = [options](PointRun& run, Json& shown) {
    shown = {{"min_dist", options->min_dist}, {"epochs", or_null(options->epochs)}};
    Dataset given;
    options->start = start_of(run, given);
    options->neighbors = run.neighbor_options();
    return umap(run.backend(), run.data(), *options, run.monitor());
  };
  CLI::App& sub = add_embedding(
      embed, {.name = "umap", .neighbors = options->neighbors, .start = "pca"},
      "UMAP: a map of clusters, the quickest for millions", Takes::given_neighbors, method);
  with_dims(sub, options->dims);
  sub.add_option("--min-dist", options->min_dist, "How closely points may pack. Default: 0.1")
      ->option_text("D");
  sub.add_option("--epochs", options->epochs, "Default: 500, or 400 beyond 10,000 points")
      ->option_text("N");
}

}  // namespace

void add_layouts(CLI::App& embed) {
  add_tsne(embed, "tsne", "t-SNE: a map that best keeps each point's neighbors", false);
  add_tsne(embed, "sne", "Its Gaussian forerunner, for up to 20,000 points", true);
  add_umap(embed);
}

}  // namespace causalfold::cli
