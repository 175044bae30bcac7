#include "core/io/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/base/standardize.hpp"
#include "core/base/wording.hpp"
#include "core/io/cell_checks.hpp"
#include "core/io/column_names.hpp"
#include "core/io/covariate_file.hpp"
#include "core/io/label_file.hpp"

namespace causalfold {
namespace {

std::vector<Index> all_of(Index count) {
  std::vector<Index> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

class Selection {
 public:
  Selection(Table table, const DatasetOptions& options, const Resources& resources,
            Monitor& monitor)
      : table_(std::move(table)),
        options_(&options),
        resources_(resources),
        is_transposed_(options.transpose && !table_.sparse),
        values_(is_transposed_ ? table_.values.view().transposed() : table_.values.view()),
        rows_(is_transposed_ ? table_.cols() : table_.rows()),
        samples_(all_of(rows_)),
        variables_(all_of(is_transposed_ ? table_.rows() : table_.cols())) {
    if (options.is_matrix && table_.sparse) throw InvalidInput("a square matrix must be dense");
    std::vector<std::string> names = is_transposed_ ? table_.row_names : table_.column_names;
    if (options.is_matrix) names = matrix_names();
    data_.has_names = !names.empty();
    if (options.model != nullptr)
      names = names_for(*options.model, std::move(names), std::ssize(variables_), monitor);
    names_ = unique_names(std::move(names), std::ssize(variables_), monitor);
    if (!is_transposed_ && !options.is_matrix && !table_.sparse && options.model == nullptr)
      drop_row_numbers(monitor);
    drop_other_features(monitor);
    const std::vector<Index> undropped = choose_by_name();
    drop_unused();
    if (options.is_matrix) samples_ = variables_;
    if (!table_.sparse)
      check_cells(table_, options, names_, variables_, samples_, resources.threads, monitor);
    if (options.log_cpm) sum_libraries(undropped, monitor);
    if (options.min_expressed) choose_expressed(*options.min_expressed);
    data_.rows = {rows_, samples_};
    const SampleList list{all_sample_names(), data_.rows};
    if (!options.covariates.empty())
      data_.covariates = read_covariates(options.covariates, list, resources, data_.covariate_names,
                                         data_.remarks, monitor);
    if (!options.labels.empty()) data_.labels = read_labels(options.labels, list, resources);
    if (options.top_variable) choose_most_variable(*options.top_variable);
  }

  Dataset take() && {
    data_.sample_names = take_sample_names();
    std::vector<bool> is_kept(names_.size());
    for (const Index j : variables_) {
      is_kept[j] = true;
      data_.names.push_back(names_[j]);
    }
    for (std::size_t j = 0; j < names_.size(); ++j) {
      if (!is_kept[j]) data_.left_out.push_back(names_[j]);
    }
    const bool adjusts = data_.covariates && !options_->leaves_covariates_in;
    if (table_.sparse && !adjusts && stays_sparse()) {
      data_.sparse = {select_entries(table_.sparse->columns), rows_};
      return std::move(data_);
    }
    if (!table_.sparse && std::ssize(samples_) == rows_ && data_.left_out.empty() &&
        std::ranges::is_sorted(variables_) && !options_->log_cpm && !adjusts) {
      data_.values = std::move(table_.values);
      data_.values.by_columns ^= is_transposed_;
      return std::move(data_);
    }
    resources_.require(bytes_of<double>(std::ssize(samples_) * std::ssize(variables_)),
                       "selecting from it", "keep fewer variables with --top-variable");
    data_.values = {Matrix(std::ssize(variables_), std::ssize(samples_)), true};
    parallel_for(resources_.threads, std::ssize(variables_), 64, [&](Index j) {
      copy_variable(variables_[j], adjusts, data_.values.storage.row(j));
    });
    return std::move(data_);
  }

 private:
  [[nodiscard]] bool stays_sparse() const {
    constexpr Index small = Index{1} << 25;
    if (options_->sparse == SparseUse::make_dense_if_small &&
        rows_ * std::ssize(variables_) > small)
      throw InvalidInput(
          "this method would make the sparse matrix dense; pass --pca 50, which does not");
    return options_->sparse == SparseUse::keep;
  }

  [[nodiscard]] FloatRows select_entries(const FloatRows& columns) const {
    std::vector<Index> lengths;
    lengths.reserve(variables_.size());
    for (const Index j : variables_) lengths.push_back(std::ssize(columns.row(j)));
    resources_.require(bytes_of<FloatEntry>(std::reduce(lengths.begin(), lengths.end())),
                       "selecting from it", "keep fewer variables with --top-variable");
    FloatRows kept(lengths);
    parallel_for(resources_.threads, kept.rows(), 64,
                 [&](Index j) { copy_entries(columns.row(variables_[j]), kept.row(j)); });
    return kept;
  }

  void copy_entries(std::span<const FloatEntry> entries, std::span<FloatEntry> out) const {
    std::ranges::transform(entries, out.begin(), [&](const FloatEntry& entry) {
      return FloatEntry{static_cast<float>(normalized(entry.column, entry.value)), entry.column};
    });
  }

  /// Calls `visit(i, value)` for the samples that are used, but of a sparse table not for zeros.
  template <class Visit>
  void for_each_value(Index variable, const Visit& visit) const {
    if (table_.sparse) {
      for (const FloatEntry& entry : table_.sparse->columns.row(variable))
        visit(entry.column, entry.value);
    } else {
      for (const Index i : samples_) visit(i, values_(i, variable));
    }
  }

  [[nodiscard]] double normalized(Index sample, double value) const {
    return options_->log_cpm ? std::log2(1 + value / libraries_[sample] * 1e6) : value;
  }

  [[nodiscard]] const std::vector<std::string>& all_sample_names() const {
    return is_transposed_ ? table_.column_names : table_.row_names;
  }

  /// Once rows are dropped, their numbers are the only way to tell which are left.
  [[nodiscard]] std::vector<std::string> take_sample_names() {
    std::vector<std::string> all =
        options_->is_matrix ? matrix_names()
                            : std::move(is_transposed_ ? table_.column_names : table_.row_names);
    if (std::ssize(samples_) == rows_) return all;
    std::vector<std::string> kept;
    kept.reserve(samples_.size());
    for (const Index i : samples_) kept.push_back(all.empty() ? std::to_string(i) : all[i]);
    data_.input_names = std::move(all);
    return kept;
  }

  [[nodiscard]] std::vector<std::string> matrix_names() const {
    if (values_.rows() != values_.cols()) {
      throw InvalidInput(fmt::format("the matrix must be square, and this one is {} × {}",
                                     values_.rows(), values_.cols()));
    }
    return table_.column_names.empty() ? table_.row_names : table_.column_names;
  }

  /// A column without a heading that counts the rows is an index, wherever it stands.
  void drop_row_numbers(Monitor& monitor) {
    // pandas writes each level of an index under an empty heading.
    const std::vector<std::string>& headings = table_.column_names;
    const auto named = std::ranges::find_if_not(headings, &std::string::empty);
    if (!table_.row_names.empty() && named != headings.begin() && named != headings.end()) {
      variables_.erase(variables_.begin(), variables_.begin() + (named - headings.begin()));
      monitor.warn(fmt::format(
          "left out {} after the samples' names, which without a heading can only be an index",
          format_count(named - headings.begin(), "column")));
    }
    std::erase_if(variables_, [&](Index j) {
      const auto follows = [&](Index i) {
        return values_(i, j) == values_(0, j) + static_cast<double>(i);
      };
      // As pandas and readr head an index that was saved, read and saved again.
      const auto is_unnamed = [&](const std::string& name) {
        const bool was_index = name == "index" || name == "...1";
        return name.empty() || name.starts_with("Unnamed: ") ||
               (was_index && j == 0 && table_.row_label.empty() && !table_.row_names.empty() &&
                std::ranges::count(options_->columns, name) == 0);
      };
      if (table_.column_names.empty() || !is_unnamed(table_.column_names[j]) ||
          !std::ranges::all_of(samples_, follows))
        return false;
      monitor.warn(fmt::format("column {} only counts the rows; it was left out", j + 1));
      return true;
    });
  }

  /// Such as antibodies, whose counts would swamp those of the genes.
  void drop_other_features(Monitor& monitor) {
    const std::vector<std::string>& wanted =
        options_->model != nullptr ? options_->model->columns : options_->columns;
    std::vector<std::string> dropped;
    std::erase_if(variables_, [&](Index j) {
      if (!std::ranges::binary_search(table_.other_features, j) ||
          std::ranges::count(wanted, names_[j]) > 0)
        return false;
      dropped.push_back(names_[j]);
      return true;
    });
    if (!dropped.empty())
      monitor.warn("not gene expression, and so left out unless --columns names them: " +
                   format_list(dropped));
  }

  std::vector<Index> choose_for(const Model& model,
                                const std::unordered_map<std::string_view, Index>& positions) {
    std::vector<Index> undropped = std::exchange(variables_, {});
    std::erase_if(undropped,
                  [&](Index j) { return std::ranges::count(model.dropped, names_[j]) > 0; });
    std::vector<std::string> absent;
    for (const std::string& name : model.columns)
      positions.contains(name) ? variables_.push_back(positions.at(name)) : absent.push_back(name);
    if (!absent.empty())
      throw InvalidInput(fmt::format("it lacks {} of the model: {}",
                                     format_count(std::ssize(absent), "column"),
                                     format_list(absent)));
    return undropped;
  }

  /// Returns all that were not dropped.
  std::vector<Index> choose_by_name() {
    if (options_->columns.empty() && options_->drop.empty() && options_->model == nullptr &&
        !variables_.empty())
      return variables_;
    std::unordered_map<std::string_view, Index> positions;
    for (const Index j : variables_) positions[names_[j]] = j;
    if (options_->model != nullptr) return choose_for(*options_->model, positions);
    const auto named_by = [&](std::string_view option, std::span<const std::string> names) {
      std::vector<bool> is_named(names_.size());
      for (const std::string& name : names) {
        const auto found = positions.find(name);
        if (found == positions.end()) {
          throw InvalidInput(fmt::format("{} names {}, but the variables are {}", option, name,
                                         format_list(names_)));
        }
        is_named[found->second] = true;
      }
      return is_named;
    };
    const std::vector<bool> is_wanted = named_by("--columns", options_->columns);
    const std::vector<bool> is_dropped = named_by("--drop", options_->drop);
    std::erase_if(variables_, [&](Index j) { return is_dropped[j]; });
    std::vector<Index> undropped = variables_;
    if (!options_->columns.empty())
      std::erase_if(variables_, [&](Index j) { return !is_wanted[j]; });
    if (variables_.empty()) throw InvalidInput("no variables are left");
    return undropped;
  }

  void drop_unused() {
    if (!options_->is_used) return;
    const auto is_unused = [&](Index j) { return !options_->is_used(names_[j]); };
    // With none left, the command can better say what the data has.
    if (!std::ranges::all_of(variables_, is_unused)) std::erase_if(variables_, is_unused);
  }

  /// A library is a sample's sum over all genes, whichever are then used. The order of the names
  /// fixes its rounding.
  void sum_libraries(std::vector<Index> genes, Monitor& monitor) {
    data_.summed_columns = std::ssize(genes);
    if (const Model* model = options_->model;
        model != nullptr && model->summed_columns != data_.summed_columns) {
      monitor.warn(fmt::format(
          "counts per million are taken over {} here, and were over {} for the model; give it the "
          "same genes, or the samples will be shifted",
          format_count(data_.summed_columns, "column"), format_count(model->summed_columns)));
    }
    std::ranges::sort(genes, {}, [&](Index j) -> const std::string& { return names_[j]; });
    libraries_.resize(rows_);
    for (const Index j : genes) {
      for_each_value(j, [&](Index i, double value) {
        if (value < 0) {
          throw InvalidInput(
              fmt::format("--normalize log-cpm needs counts, and there is {} at {}", value,
                          is_transposed_ ? place_of(table_, j, i) : place_of(table_, i, j)));
        }
        if (std::isfinite(value)) libraries_[i] += value;
      });
    }
    for (const Index i : samples_) {
      if (libraries_[i] > 0) continue;
      throw InvalidInput(
          fmt::format("sample {} has no counts to normalize; take it out of the file",
                      all_sample_names().empty() ? std::to_string(i + 1) : all_sample_names()[i]));
    }
  }

  void choose_expressed(double least) {
    const double count =
        least < 1 ? least * static_cast<double>(samples_.size()) * (1 - 1e-12) : least;
    const auto left_out = static_cast<Index>(std::erase_if(variables_, [&](Index j) {
      double expressed = 0;
      for_each_value(j, [&](Index /*i*/, double value) { expressed += value > 0 ? 1 : 0; });
      return expressed < count;
    }));
    if (variables_.empty())
      throw InvalidInput(fmt::format("--min-expressed {} leaves no variables", least));
    data_.remarks.push_back(
        fmt::format("--min-expressed {} left out {}", least, format_count(left_out, "variable")));
  }

  /// `out` is zero at first.
  void copy_variable(Index variable, bool adjusts, std::span<double> out) const {
    Index place = 0;
    for_each_value(variable, [&](Index i, double value) {
      out[table_.sparse ? i : place++] = normalized(i, value);
    });
    if (adjusts && data_.covariates) data_.covariates->regress_out(out);
  }

  [[nodiscard]] double deviation_of(Index variable) const {
    if (table_.sparse && !data_.covariates) {
      const std::span<const FloatEntry> counts = table_.sparse->columns.row(variable);
      std::vector<FloatEntry> entries(counts.size());
      copy_entries(counts, entries);
      return std::sqrt(spread_of(entries, rows_).squares);
    }
    std::vector<double> column(samples_.size());
    copy_variable(variable, true, column);
    std::erase_if(column, is_gap);
    return column.size() > 1 ? standardize(column) / std::sqrt(column.size() - 1) : 0;
  }

  /// Ties go to the first by name, so that the order of the columns does not matter.
  void choose_most_variable(Index count) {
    if (count < 1)
      throw InvalidInput(fmt::format("--top-variable must be at least 1, not {}", count));
    if (count >= std::ssize(variables_)) return;
    if (options_->is_matrix)
      throw InvalidInput("--top-variable needs samples, not a square matrix");
    std::vector<double> spreads(names_.size());
    parallel_for(resources_.threads, std::ssize(variables_), 64,
                 [&](Index j) { spreads[variables_[j]] = deviation_of(variables_[j]); });
    std::ranges::nth_element(variables_, variables_.begin() + count, {}, [&](Index j) {
      return std::pair<double, std::string_view>(-spreads[j], names_[j]);
    });
    variables_.resize(count);
    std::ranges::sort(variables_);
  }

  Table table_;
  const DatasetOptions* options_;
  Resources resources_;
  bool is_transposed_;  ///< A sparse table was turned as it was read.
  MatrixView values_;
  Index rows_;
  std::vector<Index> samples_;
  std::vector<Index> variables_;
  std::vector<std::string> names_;
  std::vector<double> libraries_;
  Dataset data_;
};

}  // namespace

Dataset select_from(Table table, const DatasetOptions& options, const Resources& resources,
                    Monitor& monitor) {
  return Selection(std::move(table), options, resources, monitor).take();
}

}  // namespace causalfold
