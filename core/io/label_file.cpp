#include "core/io/label_file.hpp"

#include <fmt/format.h>

#include <unordered_map>

#include "core/io/delimited.hpp"
#include "core/io/files.hpp"
#include "core/io/number_cell.hpp"

namespace causalfold {
namespace {

/// Gives each number among the keys one spelling, and returns that of each row. Rows count from 0,
/// unless R wrote them, or a list of all ends one too late for that.
std::vector<std::string> number_the_rows(LabelEntries& entries, const InputRows& rows) {
  for (std::string& key : entries.keys) {
    if (const double number = parse_number(key, false).value_or(NAN); std::isfinite(number))
      key = fmt::to_string(number);
  }
  const auto is_key = [&](Index row) {
    return std::ranges::count(entries.keys, std::to_string(row)) > 0;
  };
  const bool ends_late = std::ssize(entries.keys) >= rows.samples() && is_key(rows.count());
  const Index first = (entries.are_from_r || ends_late) && !is_key(0) ? 1 : 0;
  std::vector<std::string> numbers(rows.count());
  for (Index row = 0; row < rows.count(); ++row) numbers[row] = std::to_string(first + row);
  return numbers;
}

/// Where samples may go unlisted, only this shows a mistyped name. `uses` counts each entry's rows.
void require_one_row_each(const LabelEntries& entries, std::span<const Index> uses,
                          std::span<const std::string> names) {
  for (std::size_t i = 0; i < uses.size(); ++i) {
    if (uses[i] == 1 || (uses[i] == 0 && i == 0 && entries.may_have_header)) continue;
    const std::string key = quoted_cell(entries.keys[i]);
    std::string fault =
        fmt::format("no sample is named {}; numbers of rows need the heading row", key);
    if (entries.keys_are_rows)
      fault = fmt::format("{} is not a row from {} to {}", key, names.front(), names.back());
    if (i == 0) fault += "; if this is a header, write id,label there";
    if (uses[i] > 1)
      fault = fmt::format("several samples are named {}; list rows under the heading row", key);
    throw InvalidInput(fmt::format("line {}: {}", entries.lines[i], fault));
  }
}

std::vector<std::string> labels_by_key(LabelEntries entries, const SampleList& samples,
                                       bool are_partial) {
  const std::vector<std::string> numbers =
      entries.keys_are_rows ? number_the_rows(entries, samples.rows) : std::vector<std::string>();
  const std::span<const std::string> names = entries.keys_are_rows ? numbers : samples.names;
  std::vector<Index> uses(entries.keys.size());
  const std::vector<Index> places =
      places_among_keys(names, entries.keys, [&](Index earlier, Index later) {
        if (!entries.labels[earlier].empty() && entries.labels[earlier] != entries.labels[later])
          throw InvalidInput(fmt::format("line {} gives the sample {} another label",
                                         entries.lines[later], entries.keys[later]));
        uses[earlier] = 1;
      });
  std::vector<std::string> labels(places.size());
  for (std::size_t row = 0; row < places.size(); ++row) {
    if (places[row] == unlisted_row) continue;
    labels[row] = entries.labels[places[row]];
    ++uses[places[row]];
  }
  are_partial ? require_one_row_each(entries, uses, names)
              : require_all_listed(places, names, entries.keys, samples.rows);
  return labels;
}

}  // namespace

std::vector<std::string> read_row_labels(const std::filesystem::path& path,
                                         const SampleList& samples, const LabelOptions& options,
                                         const Resources& resources) {
  std::vector<std::string> labels;
  name_file_in_errors(path, [&] {
    LabelEntries entries = read_label_entries(path, samples, options, resources);
    labels = entries.keys.empty() ? std::move(entries.labels)
                                  : labels_by_key(std::move(entries), samples, options.are_partial);
  });
  return labels;
}

std::vector<std::string> read_labels(const std::filesystem::path& path, const SampleList& samples,
                                     const Resources& resources) {
  return samples.rows.pick(read_row_labels(path, samples, {}, resources));
}

std::vector<double> number_labels(std::span<const std::string> labels) {
  std::unordered_map<std::string_view, double> numbers;
  std::vector<double> numbered;
  numbered.reserve(labels.size());
  double classes = 0;
  for (const std::string& label : labels) {
    const auto [entry, is_new] = numbers.try_emplace(label, NAN);
    if (is_new && (label == "None" || !std::isnan(parse_number(label, false).value_or(0))))
      entry->second = classes++;
    numbered.push_back(entry->second);
  }
  return numbered;
}

}  // namespace causalfold
