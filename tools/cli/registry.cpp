#include "tools/cli/registry.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <numeric>

#include "core/base/error.hpp"
#include "core/io/files.hpp"
#include "core/io/input_name.hpp"

namespace causalfold::cli {
namespace {

namespace fs = std::filesystem;

/// What an option takes.
std::string_view kind_of(const CLI::Option& option) {
  const std::string label = option.get_positional() ? option.get_name() : option.get_option_text();
  const std::string type = option.get_type_name();
  if (type == output_type) return "output";
  if (option.get_expected_max() == 0) return "flag";
  if (label == "A,B") return "names";
  if (label == "DATA") return "data";
  if (label == "MODEL") return "model";
  if (label == "GRAPH" || label == "ESTIMATE" || label == "TRUTH") return "graph";
  if (label.find("FILE") != std::string::npos) return "file";
  if (type.starts_with("INT") || type.starts_with("UINT")) return "int";
  if (type.starts_with("FLOAT")) return "float";
  return option.get_positional() && label.size() > 1 ? "file" : "text";
}

bool is_same_file(const fs::path& a, const fs::path& b) {
  std::error_code ignored;
  if (a.empty() || b.empty() || fs::is_other(a, ignored)) return false;
  const auto resolved = [&](const fs::path& path) {
    return fs::weakly_canonical(fs::absolute(path), ignored);
  };
  return resolved(a) == resolved(b);
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

std::string suggest(std::string_view typed, const std::vector<std::string>& known) {
  const auto distance = [&](std::string_view word) {
    const bool abbreviates = typed.size() > 3 && word.starts_with(typed);
    return abbreviates ? 1 : edit_distance(typed, word);
  };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  if (nearest == known.end() || distance(*nearest) > std::max<std::size_t>(2, typed.size() / 3))
    return "see --help";
  return fmt::format("did you mean {}?", *nearest);
}

void describe_leaves(const CLI::App& app, const std::vector<std::string>& words,
                     nlohmann::json& leaves) {
  for (const CLI::App* command : commands_under(app)) {
    std::vector<std::string> path = words;
    path.push_back(command->get_name());
    if (!commands_under(*command).empty()) {
      describe_leaves(*command, path, leaves);
      continue;
    }
    nlohmann::json options = nlohmann::json::array();
    for (const CLI::Option* option : command->get_options()) {
      if (option == command->get_help_ptr()) continue;
      options.push_back({{"name", option->get_name()},
                         {"kind", kind_of(*option)},
                         {"many", option->get_expected_max() > 1},
                         {"group", option->get_group()},
                         {"required", option->get_required()},
                         {"choices", choices_of(*option)},
                         {"default", option->get_default_str()},
                         {"help", option->get_description()}});
    }
    leaves.push_back({{"words", path}, {"help", command->get_description()}, {"options", options}});
  }
}

}  // namespace

const CLI::App& chosen_command(const CLI::App& program) {
  const CLI::App* command = &program;
  while (!command->get_subcommands().empty()) command = command->get_subcommands().back();
  return *command;
}

std::vector<const CLI::App*> commands_under(const CLI::App& app) {
  return app.get_subcommands([](const CLI::App* /*any*/) { return true; });
}

std::vector<std::string> choices_of(const CLI::Option& option) {
  const std::string type = option.get_type_name();
  const std::size_t open = type.find('{');
  if (open == std::string::npos) return {};
  return CLI::detail::split(type.substr(open + 1, type.rfind('}') - open - 1), ',');
}

void check_outputs(const CLI::App& command) {
  std::vector<fs::path> taken;
  std::vector<fs::path> outputs;
  for (const CLI::Option* option : command.get_options()) {
    const std::string_view kind = kind_of(*option);
    const bool is_input = kind == "data" || kind == "model" || kind == "graph" || kind == "file";
    for (const std::string& path : option->results()) {
      if (is_input) taken.push_back(path == "-" ? "/dev/stdin" : InputName(path).file);
      if (kind == "output") outputs.emplace_back(path);
    }
  }
  for (const fs::path& output : outputs) {
    if (std::ranges::any_of(taken,
                            [&](const fs::path& other) { return is_same_file(output, other); })) {
      throw InvalidInput(
          fmt::format("{} is already an input or output of this command, and would be overwritten",
                      output.string()));
    }
    require_writable(output);
    taken.push_back(output);
  }
}

std::vector<std::string> deciding_words(const CLI::App& command) {
  std::vector<std::string> words{command.get_name()};
  for (const CLI::Option* option : command.get_options()) {
    const std::string_view kind = kind_of(*option);
    const bool is_incidental = option->get_group() == "Run" || option->get_group() == "Picture" ||
                               kind == "output" || kind == "data";
    if (option->empty() || (is_incidental && option->get_name() != "--seed")) continue;
    words.push_back(option->get_name());
    words.insert(words.end(), option->results().begin(), option->results().end());
  }
  return words;
}

std::string explain_usage(const CLI::App& program, const CLI::ParseError& error) {
  const CLI::App& command = chosen_command(program);
  std::vector<std::string> known;
  for (const CLI::App* under : commands_under(command)) known.push_back(under->get_name());
  const bool takes_command = !known.empty();
  for (const CLI::Option* option : command.get_options()) {
    known.push_back(option->get_name());
    const std::vector<std::string> choices = choices_of(*option);
    for (const std::string& word : option->results()) {
      if (choices.empty() || std::ranges::count(choices, word) > 0) continue;
      return fmt::format("{}; {}", error.what(), suggest(word, choices));
    }
  }
  for (const std::string& extra : program.remaining(true)) {
    const bool is_option = extra.starts_with('-') && extra != "--";
    if (!is_option && !takes_command) continue;
    const std::string word = extra.substr(0, extra.find('='));
    return fmt::format("{} has no {} {}; {}", command.get_name(), is_option ? "option" : "command",
                       word, suggest(word, known));
  }
  return fmt::format("{}; see --help", error.what());
}

std::string describe_tree(const CLI::App& program) {
  nlohmann::json leaves = nlohmann::json::array();
  describe_leaves(program, {}, leaves);
  return leaves.dump();
}

}  // namespace causalfold::cli
