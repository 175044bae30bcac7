#include "core/io/partial_labels.hpp"

#include <fmt/format.h>

#include <map>

#include "core/base/error.hpp"
#include "core/base/wording.hpp"
#include "core/io/delimited.hpp"
#include "core/io/files.hpp"
#include "core/io/label_file.hpp"
#include "core/io/number_cell.hpp"

namespace causalfold {
namespace {

void warn_of_dropped_labels(std::span<const std::string> labels, const SampleList& samples,
                            Monitor& monitor) {
  if (samples.rows.are_all_kept()) return;
  const std::vector<double> numbers = number_labels(labels);
  std::vector<std::string> lost;
  for (Index row = 0; row < samples.rows.count(); ++row) {
    if (!std::isnan(numbers[row]) && !samples.rows.sample_at(row))
      lost.push_back(samples.names.empty() ? std::to_string(row) : samples.names[row]);
  }
  if (!lost.empty()) monitor.warn("these labelled samples were left out: " + format_list(lost));
}

std::vector<double> numeric_labels(std::span<const std::string> labels) {
  std::vector<double> values;
  for (const std::string& label : labels) {
    values.push_back(parse_number(label, false).value_or(INFINITY));
    if (std::isinf(values.back()))
      throw InvalidInput(
          fmt::format("the label {} is no finite number; leave out --numeric", quoted_cell(label)));
  }
  return values;
}

PartialLabels class_labels(std::vector<std::string> labels, Monitor& monitor) {
  // pandas writes the class 1 as 1.0 in a column with gaps.
  for (std::string& label : labels) {
    if (label.ends_with(".0") && parse_number(label, false)) label.resize(label.size() - 2);
  }
  PartialLabels result{number_labels(labels)};
  const auto is_minus_one = [](const std::string& label) { return label == "-1"; };
  if (std::ranges::none_of(result.values, [](double value) { return std::isnan(value); }) &&
      std::ranges::any_of(labels, is_minus_one)) {
    monitor.warn("every sample has a label, so -1 was taken to mean none, as in scikit-learn");
    std::ranges::replace_if(labels, is_minus_one, "");
    result.values = number_labels(labels);
  }
  // Sorted, so that the order of the rows breaks no tie.
  std::map<std::string_view, double> places;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (!std::isnan(result.values[i])) places.emplace(labels[i], 0);
  }
  for (auto& [label, place] : places) {
    place = static_cast<double>(result.classes.size());
    result.classes.emplace_back(label);
  }
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (!std::isnan(result.values[i])) result.values[i] = places[labels[i]];
  }
  return result;
}

}  // namespace

PartialLabels read_partial_labels(const std::filesystem::path& path, const SampleList& samples,
                                  bool are_numeric, const Resources& resources, Monitor& monitor) {
  std::vector<std::string> labels =
      read_row_labels(path, samples, {.are_partial = true, .are_numeric = are_numeric}, resources);
  warn_of_dropped_labels(labels, samples, monitor);
  labels = samples.rows.pick(std::move(labels));
  PartialLabels result;
  name_file_in_errors(path, [&] {
    result = are_numeric ? PartialLabels{numeric_labels(labels)}
                         : class_labels(std::move(labels), monitor);
  });
  return result;
}

}  // namespace causalfold
