#include "tools/cli/input_options.hpp"

namespace causalfold::cli {

namespace {

const std::map<std::string, MissingPolicy> policies{{"refuse", MissingPolicy::refuse},
                                                    {"drop-rows", MissingPolicy::drop_rows},
                                                    {"testwise", MissingPolicy::testwise},
                                                    {"keep", MissingPolicy::keep}};
const std::map<std::string, bool> normalizations{{"none", false}, {"log-cpm", true}};

}  // namespace

void add_input_options(CLI::App& command, std::string& path, DatasetOptions& options) {
  std::map<std::string, MissingPolicy> own_policies = policies;
  if (!options.can_test_with_gaps) own_policies.erase("testwise");
  if (options.missing != MissingPolicy::keep) own_policies.erase("keep");
  const std::map<std::string, bool> yes_or_no{{"yes", true}, {"no", false}};
  command
      .add_option(
          "DATA", path,
          "One sample to a row: text, .xlsx, .npy, .h5ad, GCT, GEO or 10x; - is standard input")
      ->required()
      ->type_name("");
  for (CLI::Option* option : {
           command.add_flag("--transpose", options.transpose, "The file has its variables in rows"),
           command
               .add_option("--top-variable", options.top_variable,
                           "Use the N variables of largest variance")
               ->option_text("N"),
           add_names(command, "--columns", options.columns, "Use only these variables"),
           add_names(command, "--drop", options.drop, "Leave these variables out"),
           add_choice(
               command, "--missing", options.missing, own_policies,
               "What to do about missing values. Default: " + word_for(policies, options.missing)),
           add_choice(command, "--normalize", options.log_cpm, normalizations,
                      "log-cpm turns counts into log2(1 + counts per million)"),
           command
               .add_option("--min-expressed", options.min_expressed,
                           "Keep the variables above 0 in N samples; below 1, in that share")
               ->option_text("N"),
           command
               .add_option("--covariates", options.covariates,
                           "Regress out the columns of this table, such as batch, by sample name")
               ->option_text("FILE"),
           add_choice(command, "--header", options.text.header, yes_or_no,
                      "Whether the first row holds names"),
           add_choice(command, "--row-names", options.text.row_names, yes_or_no,
                      "Whether the first column holds names"),
           add_choice(command, "--decimal", options.text.decimal_comma,
                      std::map<std::string, bool>{{"point", false}, {"comma", true}},
                      "The decimal mark"),
           command
               .add_option("--encoding", options.encoding,
                           "Of text that is not UTF-8, such as windows-1252 for Excel's plain CSV")
               ->option_text("NAME"),
           command
               .add_option("--sheet", options.sheet, "Of a workbook: its name, or number from 1")
               ->option_text("NAME"),
           command
               .add_option("--layer", options.layer,
                           "Of an .h5ad file, in place of X: one of layers or obsm, or raw")
               ->option_text("NAME"),
       }) {
    option->group("Input");
  }
}

Observations observations_of(const Dataset& data, const DatasetOptions& options,
                             std::optional<Index> matrix_samples) {
  return {.values = data.values.view(),
          .names = data.names,
          .matrix_samples = matrix_samples,
          .allows_gaps = options.missing == MissingPolicy::testwise,
          .covariates = data.covariates ? &*data.covariates : nullptr,
          .input_rows = &data.rows};
}

Json describe(const DatasetOptions& options) {
  return {{"transpose", options.transpose},
          {"top_variable", or_null(options.top_variable)},
          {"columns", options.columns},
          {"drop", options.drop},
          {"missing", word_for(policies, options.missing)},
          {"normalize", word_for(normalizations, options.log_cpm)},
          {"min_expressed", or_null(options.min_expressed)},
          {"covariates", options.covariates},
          {"header", or_null(options.text.header)},
          {"row_names", or_null(options.text.row_names)},
          {"decimal_comma", or_null(options.text.decimal_comma)},
          {"encoding", options.encoding},
          {"sheet", options.sheet},
          {"layer", options.layer}};
}

}  // namespace causalfold::cli
