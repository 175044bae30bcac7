#include "core/io/sample_list.hpp"

#include <fmt/format.h>

#include <numeric>
#include <unordered_map>
#include <utility>

#include "core/base/wording.hpp"

namespace causalfold {

std::vector<Index> places_among_keys(std::span<const std::string> names,
                                     std::span<const std::string> keys,
                                     const std::function<void(Index, Index)>& on_repeat) {
  std::vector<Index> places(names.size(), unlisted_row);
  const Index headings = std::ssize(keys) - std::ssize(names);
  if ((headings == 0 || headings == 1) && std::ranges::equal(keys.subspan(headings), names)) {
    std::iota(places.begin(), places.end(), headings);
    return places;
  }
  std::unordered_map<std::string_view, Index> known;
  for (Index place = 0; place < std::ssize(keys); ++place) {
    const auto [entry, is_new] = known.try_emplace(keys[place], place);
    if (!is_new) on_repeat(std::exchange(entry->second, place), place);
  }
  for (std::size_t row = 0; row < names.size(); ++row) {
    if (const auto found = known.find(names[row]); found != known.end())
      places[row] = found->second;
  }
  return places;
}

void require_all_listed(std::span<const Index> places, std::span<const std::string> names,
                        std::span<const std::string> keys, const InputRows& rows) {
  for (Index sample = 0; sample < rows.samples(); ++sample) {
    if (const Index row = rows.row_of(sample); places[row] == unlisted_row)
      throw InvalidInput(fmt::format("the first column lacks the sample {}; it has {}", names[row],
                                     format_list(keys)));
  }
}

}  // namespace causalfold
