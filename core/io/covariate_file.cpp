#include "core/io/covariate_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "core/base/error.hpp"
#include "core/base/wording.hpp"
#include "core/io/column_names.hpp"
#include "core/io/containers.hpp"
#include "core/io/files.hpp"
#include "core/io/text_table.hpp"

namespace causalfold {
namespace {

constexpr Index few_levels = 10;

/// The table's row for each sample that is used.
std::vector<Index> match_rows(const Table& table, const SampleList& samples, Monitor& monitor) {
  if (samples.names.empty()) {
    if (table.rows() != samples.rows.count()) {
      throw InvalidInput(fmt::format(
          "the data does not name its samples, so this needs a row for each of the {}, not {}",
          format_count(samples.rows.count()), format_count(table.rows())));
    }
    monitor.warn(
        "the data does not name its samples, so the covariates were matched by their order");
    std::vector<Index> all(table.rows());
    std::iota(all.begin(), all.end(), 0);
    return samples.rows.pick(std::move(all));
  }
  std::vector<Index> places =
      places_among_keys(samples.names, table.row_names, [&](Index /*earlier*/, Index row) {
        throw InvalidInput(fmt::format("line {} lists the sample {} again", table.lines[row],
                                       table.row_names[row]));
      });
  require_all_listed(places, samples.names, table.row_names, samples.rows);
  return samples.rows.pick(std::move(places));
}

std::vector<Index> wanted_columns(const Table& table, std::string_view list) {
  if (!list.empty()) return find_named_columns(table.column_names, list);
  std::vector<Index> all(table.column_names.size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

std::vector<double> checked_column(const Table& table, std::span<const Index> rows, Index col) {
  std::vector<double> values(rows.size());
  std::ranges::transform(rows, values.begin(),
                         [&](Index row) { return table.values.view()(row, col); });
  std::set<double> numbers;
  for (const double value : values) {
    if (std::isfinite(value) && !Table::is_word(value)) numbers.insert(value);
  }
  const bool is_numeric = std::ssize(numbers) > few_levels;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (std::isfinite(values[i]) && !(is_numeric && Table::is_word(values[i]))) continue;
    throw InvalidInput(
        fmt::format("{}, at line {}, column {}",
                    std::isnan(values[i]) ? "a value is missing" : table.explain(rows[i], col),
                    table.lines[rows[i]], table.column_names[col]));
  }
  return values;
}

/// Such as Batch, seq_lane or plate.no; but not platelets, nor donor_age.
bool names_a_batch(std::string_view name) {
  std::vector<std::string> words(1);
  for (const unsigned char c : name) {
    if (std::isalpha(c) != 0) {
      words.back() += static_cast<char>(std::tolower(c));
    } else {
      words.emplace_back();
    }
  }
  std::erase_if(words, [](const std::string& word) {
    return word.empty() || word == "id" || word == "no" || word == "number";
  });
  const std::set<std::string_view> batches{"batch", "plate", "lane", "site", "donor"};
  return !words.empty() && batches.contains(words.back());
}

/// Batches are often numbered. Taking a few whole numbers as levels also removes their linear
/// effect.
bool are_levels(const std::set<double>& distinct, Index samples, const std::string& name) {
  if (std::ranges::any_of(distinct, Table::is_word)) return true;
  if (std::ranges::any_of(distinct, [](double value) { return value != std::round(value); }))
    return false;
  return std::ssize(distinct) <= std::min(few_levels, samples / 3) || names_a_batch(name);
}

}  // namespace

Covariates read_covariates(const std::filesystem::path& path, const SampleList& samples,
                           const Resources& resources, std::vector<std::string>& names,
                           std::vector<std::string>& remarks, Monitor& monitor) {
  const Index count = samples.rows.samples();
  std::vector<double> design;
  std::vector<std::string> terms;
  name_file_in_errors(path, [&] {
    const InputName input(path);
    const TextOptions options{
        .header = true,
        .row_names = samples.names.empty() ? std::nullopt : std::optional(true),
        .takes_words = true};
    // The mark keeps categories that are numbered, such as clusters, from being taken as numbers.
    const Table table =
        read_text_table(open_contents(input, resources, "level "), options, resources, monitor);
    if (table.column_names.empty())
      throw InvalidInput("there is no column of covariates after the samples' names");
    const std::vector<Index> rows = match_rows(table, samples, monitor);
    for (const Index col : wanted_columns(table, input.columns)) {
      const std::string& name = names.emplace_back(table.column_names[col]);
      const std::vector<double> values = checked_column(table, rows, col);
      const std::set<double> levels(values.begin(), values.end());
      if (!are_levels(levels, count, name)) {
        design.insert(design.end(), values.begin(), values.end());
        terms.push_back(name + " (linear)");
        continue;
      }
      if (std::ssize(levels) == count)
        throw InvalidInput(
            fmt::format("{} differs for each sample, and would explain all of the data", name));
      resources.require(bytes_of<double>(4 * std::ssize(levels) * count), "regressing out " + name,
                        "merge some of its levels");
      for (const double level : levels) {
        for (const double value : values) design.push_back(value == level ? 1 : 0);
      }
      terms.push_back(fmt::format("{} ({})", name, format_count(std::ssize(levels), "level")));
    }
  });
  Matrix rows(std::ssize(design) / count, count);
  std::ranges::copy(design, rows.data());
  Covariates covariates(std::move(rows));
  remarks.push_back(fmt::format("regressed out {}: {} of freedom", format_list(terms),
                                format_count(covariates.rank(), "degree")));
  return covariates;
}

}  // namespace causalfold
