#include "tools/cli/learn_run.hpp"

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/wording.hpp"
#include "core/io/graph_files.hpp"
#include "core/io/knowledge_file.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/graph_options.hpp"
#include "tools/cli/input_options.hpp"
#include "tools/cli/learn_confidence.hpp"

namespace causalfold::cli {
namespace {

Index count_edges(const NamedGraph& graph, std::string_view symbol) {
  return std::ranges::count_if(graph.edges, [&](const Edge& edge) {
    return edge_symbol(edge) == symbol || edge_symbol(edge.mirrored()) == symbol;
  });
}

Json counts_of(const NamedGraph& graph) {
  Json counts{{"edges", graph.edges.size()}};
  for (const char* symbol : edge_symbols)
    counts["edges_by_kind"][symbol] = count_edges(graph, symbol);
  for (const Note note : {Note::conflict, Note::duplicate, Note::lacks_tests, Note::cut_short,
                          Note::unfinished, Note::required}) {
    counts[std::string(name_of(note))] = graph.count(note);
  }
  return counts;
}

void describe_marks(const NamedGraph& graph, Console& console) {
  const auto count = [&](std::string_view symbol) {
    return format_count(count_edges(graph, symbol));
  };
  if (graph.kind == GraphKind::cpdag) {
    const bool can_conflict = graph.columns != EdgeColumns::strength;
    console.say(
        fmt::format("{} directed (-->), {} undirected (---){}", count("-->"), count("---"),
                    can_conflict ? fmt::format(", {} in conflict (<->)", count("<->")) : ""));
  } else if (graph.kind == GraphKind::pag) {
    std::vector<std::string> kinds;
    kinds.reserve(edge_symbols.size());
    for (const char* symbol : edge_symbols)
      kinds.push_back(fmt::format("{} {}", count(symbol), symbol));
    console.say(format_list(kinds));
  }
}

}  // namespace

CLI::App& add_learn_method(CLI::App& learn, LearnCommand& command, const std::string& name,
                           const std::string& help, std::string_view example_options) {
  command.method = name;
  return *learn.add_subcommand(name, help)
              ->footer(fmt::format("Example: causalfold learn {} genes.csv{} -o graph.tsv", name,
                                   example_options));
}

void add_learn_options(CLI::App& method, LearnCommand& command, bool takes_matrix) {
  method
      .add_option("--knowledge", command.knowledge,
                  "Tiers, forbidden and required edges, in Tetrad's format")
      ->option_text("FILE");
  add_confidence_options(method, command);
  add_input_options(method, command.path, command.input);
  if (takes_matrix) add_matrix_options(method, command.input, command.matrix_samples);
  add_plot_options(method, command.plot, PlotOf::graph);
  add_run_options(method, command.run);
  add_checkpoint_options(method, command.run);
}

void add_matrix_options(CLI::App& command, DatasetOptions& input,
                        std::optional<Index>& matrix_samples) {
  auto* matrix =
      command
          .add_flag("--correlation", input.is_matrix, "DATA is a correlation or covariance matrix")
          ->group("Input");
  auto* samples =
      command.add_option("--samples", matrix_samples, "How many samples that matrix comes from")
          ->option_text("N")
          ->group("Input");
  matrix->needs(samples);
  samples->needs(matrix);
}

void add_oracle_options(CLI::App& method, LearnCommand& command) {
  method.get_option("DATA")->required(false);
  auto* oracle = method
                     .add_option("--oracle", command.oracle,
                                 "In place of DATA: answer each test from this DAG")
                     ->option_text("GRAPH");
  for (CLI::Option* option :
       method.get_options([](const CLI::Option* any) { return any->get_group() == "Input"; }))
    oracle->excludes(option);
  oracle->excludes("--bootstrap", "--permutations");
  add_hidden_options(method, command.hidden);
  for (const char* name : {"--latent", "--selection"}) method.get_option(name)->needs(oracle);
}

CLI::Option* add_penalty_option(CLI::App& method, std::optional<double>& penalty) {
  return method
      .add_option("--penalty", penalty,
                  "A multiple of BIC's penalty; higher is sparser. Default: it grows with the "
                  "number of variables")
      ->option_text("C");
}

void add_ranks_option(CLI::App& method, bool& ranks) {
  method.add_flag("--ranks", ranks, "Use the ranks of the values, which need not be Gaussian");
}

LearnRun::LearnRun(const LearnCommand& command) : Run(command.run), command_(&command) {
  if (command.path.empty() == command.oracle.empty())
    throw InvalidInput("either DATA or --oracle is required; see --help");
  std::ignore = graph_format_of(command.run.output);
  std::ignore = graph_format_of(command.consensus);
  command.confidence.validate();
  if (!command.consensus.empty() && command.confidence.resamples == 0)
    throw InvalidInput("--consensus needs at least one resample from --bootstrap");
}

Observations LearnRun::observations() const {
  return observations_of(dataset_, command_->input, command_->matrix_samples);
}

Observations LearnRun::read_data(const std::function<JobSize(const Observations&)>& job_of) {
  dataset_ = read_dataset(command_->path, command_->input, command_->run.resources, monitor());
  const Observations data = observations();
  command_->confidence.validate(data);
  input_ = {{"file", command_->path}, {"samples", data.sample_count()}};
  open(dataset_.names, dataset_.left_out, job_of(data), [&](Fingerprint& job) {
    job.add(data.values);
    if (data.covariates != nullptr) job.add(data.covariates->design().view());
  });
  return data;
}

CausalModel LearnRun::read_oracle() {
  const HiddenNames& hidden = command_->hidden;
  CausalModel model = model_of(read_graph(command_->oracle, command_->run.resources), hidden);
  std::vector<std::string> left_out = hidden.latent;
  left_out.insert(left_out.end(), hidden.selection.begin(), hidden.selection.end());
  input_ = {{"file", command_->oracle}};
  open(model.names, left_out, {}, [&](Fingerprint& job) {
    for (const Edge& edge : model.dag.edges()) job.add(std::array{edge.from, edge.to});
  });
  return model;
}

void LearnRun::open(std::span<const std::string> names, std::span<const std::string> left_out,
                    const JobSize& size, const std::function<void(Fingerprint&)>& add_data) {
  input_.update({{"remarks", dataset_.remarks}, {"variables", names.size()}});
  if (!command_->knowledge.empty())
    knowledge_ = read_knowledge(command_->knowledge, names, left_out, resources(), monitor());
  check_around(command_->plot, names);
  identify_data([&](Fingerprint& job) {
    add_data(job);
    job.add(names);
    for (const auto& tier : knowledge_.tiers)
      job.add(tier ? Fingerprint(tier->number, tier->is_closed) : Fingerprint());
    for (const auto& [from, to] : knowledge_.forbidden) job.add(Fingerprint(from, to, false));
    for (const auto& [from, to] : knowledge_.required) job.add(Fingerprint(from, to, true));
  });
  open_device(size);
}

void LearnRun::finish(NamedGraph whole, const Learner& learn, Findings findings) {
  if (whole.partial) monitor().warn(findings.on_stop);
  ConfidenceOptions confidence = command_->confidence;
  confidence.seed = command_->run.seed;
  const Observations data = observations();
  const ConfidenceResult result =
      edge_confidence(backend(), data, std::move(whole), learn, confidence, monitor());
  describe_confidence(confidence, result, data.sample_count(), findings);
  const NamedGraph& graph = result.graph;

  begin_writing();
  write_graph(command_->run.output, graph);
  if (!command_->consensus.empty()) {
    result.consensus ? write_graph(command_->consensus, *result.consensus)
                     : monitor().warn("no resample was finished, so no consensus was written");
  }
  plot_graph(command_->plot, plot_title("learn " + command_->method, command_->path), graph,
             command_->run);

  const bool has_data = command_->oracle.empty();
  Json& options = findings.options;
  options["knowledge"] = command_->knowledge;
  if (has_data) {
    options["correlation"] = command_->input.is_matrix;
    options.update(describe(command_->input));
  } else {
    options.update(
        {{"latent", command_->hidden.latent}, {"selection", command_->hidden.selection}});
  }
  Json figures = counts_of(graph);
  figures.update(findings.figures);
  write_report({{"command", "learn " + command_->method},
                {"options", options},
                {"input", input_},
                {"partial", graph.partial},
                {"result", figures}});

  console().say(fmt::format("learn {} on {} of {}: {}", command_->method,
                            has_data ? format_count(input_["samples"], "sample") : "an oracle",
                            format_count(std::ssize(graph.names), "variable"), describe_cost()));
  for (const std::string& remark : dataset_.remarks) console().say(remark);
  for (const std::string& line : findings.summary) console().say(line);
  describe_marks(graph, console());
  if (graph.partial) throw CLI::RuntimeError(partial_result);
}

}  // namespace causalfold::cli
