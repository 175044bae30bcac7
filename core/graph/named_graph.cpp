#include "core/graph/named_graph.hpp"

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/wording.hpp"

namespace causalfold {

Node find_name(std::span<const std::string> names, const std::string& name, std::string_view option,
               std::string_view what) {
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return static_cast<Node>(found - names.begin());
  throw InvalidInput(
      fmt::format("{} names {}, but the {} are {}", option, name, what, format_list(names)));
}

}  // namespace causalfold
