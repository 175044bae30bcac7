#include "tools/cli/point_command.hpp"

#include <fmt/format.h>

#include <numeric>

#include "core/backend/devices.hpp"
#include "core/base/error.hpp"
#include "core/base/wording.hpp"
#include "core/io/input_name.hpp"
#include "core/io/model_file.hpp"
#include "core/io/neighbor_table.hpp"
#include "core/io/table_writer.hpp"
#include "core/manifold/sparse_pca.hpp"
#include "tools/cli/input_options.hpp"

namespace causalfold::cli {
namespace {

const std::map<std::string, Metric> metrics{{"euclidean", Metric::euclidean},
                                            {"cosine", Metric::cosine},
                                            {"correlation", Metric::correlation},
                                            {"manhattan", Metric::manhattan},
                                            {"precomputed", Metric::precomputed}};
const std::map<std::string, Search> searches{
    {"auto", Search::automatic}, {"exact", Search::exact}, {"approximate", Search::approximate}};

void validate_uses(const PointCommand& command) {
  const bool saves_model = !command.model_to_save.empty();
  const bool has_coordinates =
      !command.path.empty() && command.neighbors.metric != Metric::precomputed;
  if ((command.pca || saves_model) && !has_coordinates)
    throw InvalidInput("--pca and --save-model need the points' coordinates");
  if (saves_model && !command.neighbors_path.empty())
    throw InvalidInput("a saved model finds neighbors itself; leave out --neighbors");
  if (saves_model && !command.input.covariates.empty())
    throw InvalidInput(
        "a saved model could not regress --covariates out of new samples; leave one of the two "
        "out");
  if (command.pca && command.input.missing == MissingPolicy::keep)
    throw InvalidInput("--pca takes no missing values; leave it out, or pass --missing drop-rows");
}

DatasetOptions input_for_points(const PointCommand& command) {
  DatasetOptions input = command.input;
  input.matrix_kind = MatrixKind::distances;
  input.is_matrix = command.neighbors.metric == Metric::precomputed;
  if (input.sparse == SparseUse::make_dense && input.model == nullptr)
    input.sparse = SparseUse::make_dense_if_small;
  if (command.pca) input.sparse = SparseUse::keep;
  // Labels that are a column of the data would give themselves away.
  const InputName labels(input.labels.empty() ? command.partial_labels : input.labels);
  if (std::error_code absent;
      std::filesystem::equivalent(labels.file, InputName(command.path).file, absent))
    input.is_used = [column = labels.columns](const std::string& name) { return name != column; };
  return input;
}

}  // namespace

void add_point_options(CLI::App& app, PointCommand& command, Takes takes) {
  NeighborOptions& options = command.neighbors;
  add_input_options(app, command.path, command.input);
  app.add_option("--pca", command.pca,
                 "Work on the first N principal components, which keeps sparse data sparse")
      ->option_text("N")
      ->group("Input");
  if (command.needs_labels)
    app.add_option("--labels", command.input.labels,
                   "Each sample's class, in order or after its name")
        ->option_text("FILE")
        ->required();
  if (!command.start.empty())
    app.add_option("--init", command.start, "Where the layout starts. Default: pca")
        ->option_text("pca|spectral|random|FILE");
  if (takes >= Takes::metric) {
    add_choice(app, "--metric", options.metric, metrics,
               "Default: euclidean. With precomputed, DATA is the distance matrix");
  }
  if (takes >= Takes::search) {
    auto* k =
        app.add_option(
               "-k", options.k,
               fmt::format("Neighbors of each point, not counting itself. Default: {}", options.k))
            ->option_text("N")
            ->capture_default_str();
    app.add_option("--radius", options.radius, "All neighbors within this distance")
        ->option_text("R")
        ->excludes(k);
    add_choice(app, "--search", options.search, searches,
               "Default: auto, which is exact wherever that is fast");
    app.add_option("--recall", options.recall,
                   "The least that an approximate search finds. Default: 0.95")
        ->option_text("SHARE");
  }
  if (takes >= Takes::given_neighbors) {
    app.add_option("--neighbors", command.neighbors_path,
                   "Use this table of source, target and distance; DATA is then optional")
        ->option_text("FILE")
        ->excludes("-k", "--radius");
    app.get_option("DATA")->required(false);
  }
  add_run_options(app, command.run);
}

PointRun::PointRun(const PointCommand& command, Takes takes)
    : Run(command.run), command_(&command), takes_(takes) {
  const RunOptions& run = command.run;
  if (command.path.empty() && command.neighbors_path.empty())
    throw InvalidInput("DATA is required; see --help");
  command.neighbors.validate();
  require_table_format(run.output);
  validate_uses(command);

  if (!command.path.empty()) {
    dataset_ = read_dataset(command.path, input_for_points(command), run.resources, monitor());
    rows_ = dataset_.points().rows();
    run.session->rows = dataset_.rows;
  }
  if (!command.neighbors_path.empty()) {
    const InputRows* rows = command.path.empty() ? nullptr : &dataset_.rows;
    given_neighbors_ = read_neighbors(command.neighbors_path, rows, run.resources, monitor());
    data_.neighbors = &given_neighbors_;
    rows_ = given_neighbors_.rows();
    if (command.path.empty()) dataset_.rows = InputRows(rows_);
  }
  const Index dims = command.pca.value_or(values().cols());
  open_device(takes >= Takes::search ? neighbor_job(rows_, std::min<Index>(dims, 1'000'000))
                                     : JobSize{});
  if (command.pca) {
    reduced_ = reduce(backend(), dataset_.points(), *command.pca, monitor());
    const std::vector<double>& shares = reduced_->explained_variance;
    dataset_.remarks.push_back(fmt::format("{} hold {:.1f}% of the variance",
                                           format_count(values().cols(), "principal component"),
                                           100 * std::reduce(shares.begin(), shares.end())));
    dataset_.values = {};
    dataset_.sparse.reset();
  }
  if (!command.path.empty()) data_.values = values();
  identify_data([&](Fingerprint& job) {
    job.add(values());
    for (const auto& [distance, target] : given_neighbors_.values())
      job.add(Fingerprint(distance, target));
  });
}

NeighborOptions PointRun::neighbor_options() const {
  NeighborOptions options = command_->neighbors;
  options.seed = command_->run.seed;
  return options;
}

void PointRun::write_coordinates(const Matrix& coordinates) {
  begin_writing();
  write_table(command_->run.output,
              {coordinates.rows(), numbered_names("c", coordinates.cols()), dataset_.sample_names},
              command_->run.resources.threads, coordinates.view());
}

void PointRun::save_model(const std::string& method, Placement placement) {
  Model model = dataset_.model(method, command_->input);
  if (reduced_) model.stages.push_back(std::move(reduced_->placement));
  model.stages.push_back(std::move(placement));
  write_file(command_->model_to_save, [&](const Sink& sink) { write_model(model, sink); });
}

void PointRun::finish(const Json& own_options, Json result, std::optional<double> recall,
                      bool partial) {
  Json options{{"pca", or_null(command_->pca)}};
  if (!command_->start.empty()) options["init"] = command_->start;
  const NeighborOptions& neighbors = command_->neighbors;
  if (takes_ >= Takes::metric) options["metric"] = word_for(metrics, neighbors.metric);
  if (data_.neighbors != nullptr) {
    options["neighbors"] = command_->neighbors_path;
  } else if (takes_ >= Takes::search) {
    options.update({{"k", neighbors.radius ? Json() : Json(neighbors.k)},
                    {"radius", or_null(neighbors.radius)},
                    {"search", word_for(searches, neighbors.search)},
                    {"recall", neighbors.recall}});
    result["search"] = recall ? "approximate" : "exact";
    result["recall"] = or_null(recall);
  }
  options.update(own_options);
  options.update(describe(command_->input));
  const Json input{{"file", command_->path},
                   {"samples", rows_},
                   {"variables", std::ssize(dataset_.names)},
                   {"remarks", dataset_.remarks}};
  write_report({{"command", command_->name},
                {"options", options},
                {"input", input},
                {"partial", partial},
                {"result", result}});

  const bool has_variables = data_.values && neighbors.metric != Metric::precomputed;
  console().say(fmt::format(
      "{} on {}{}: {}", command_->name, format_count(rows_, "point"),
      has_variables ? " of " + format_count(std::ssize(dataset_.names), "variable") : "",
      describe_cost()));
  for (const std::string& remark : dataset_.remarks) console().say(remark);
  if (recall)
    console().say(
        fmt::format("the neighbors are approximate, with a recall of {:.3f} on a sample; "
                    "--search exact finds all",
                    *recall));
}

}  // namespace causalfold::cli
