#include "tools/cli/program.hpp"

#include <fmt/format.h>

#include <new>

#include "core/base/error.hpp"
#include "core/io/memory_files.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/registry.hpp"

namespace causalfold::cli {
namespace {

struct CommandGroup {
  std::string_view name;
  void (*add)(CLI::App&);
};

constexpr auto command_groups = std::to_array<CommandGroup>({
    {"learn", add_learn},
    {"embed", add_embed},
    {"transform", add_transform},
    {"neighbors", add_neighbors},
    {"geodesics", add_geodesics},
    {"cluster", add_cluster},
    {"label", add_label},
    {"select", add_select},
    {"homology", add_homology},
    {"effect", add_effect},
    {"graph", add_graph},
    {"simulate", add_simulate},
    {"compare", add_compare},
    {"plot", add_plot},
    {"devices", add_devices},
});

class Program final : public CLI::App {
 public:
  /// Setting up all commands takes longer than a small job, so `words` may name the only one.
  Program(Session& session, std::span<const std::string> words)
      : App("Finds causal graphs and manifolds in large data.", "causalfold"), session_(&session) {
    set_version_flag("--version", "causalfold " CAUSALFOLD_VERSION);
    require_subcommand(0, 1);
    const auto* only =
        std::ranges::find(command_groups, words.empty() ? "" : words[0], &CommandGroup::name);
    if (only != command_groups.end()) {
      add_group(*only, words.size() > 1 ? words[1] : "");
      return;
    }
    for (const CommandGroup& group : command_groups) group.add(*this);
    add_completion(*this);
  }

  [[nodiscard]] Session& session() const { return *session_; }

  void pre_callback() override {
    if (session_->writes_results()) check_outputs(chosen_command(*this));
    session_->job.add(deciding_words(chosen_command(*this)));
  }

 private:
  void add_group(const CommandGroup& group, const std::string& method) {
    session_->only_method = method;
    group.add(*this);
    CLI::App* added = get_subcommand(0);
    // Help and suggestions need all methods.
    if (method.empty() || added->get_require_subcommand_min() == 0 ||
        !commands_under(*added).empty())
      return;
    remove_subcommand(added);
    add_group(group, "");
  }

  Session* session_;
};

Outcome parse_and_run(std::vector<std::string> arguments, Session& session) {
  Program program(session, arguments);
  std::ranges::reverse(arguments);  // As CLI11 takes them.
  try {
    program.parse(arguments);
  } catch (const CLI::RuntimeError& stop) {
    return {static_cast<ExitStatus>(stop.get_exit_code())};
  } catch (const InvalidRow& error) {
    throw error.in_input(session.rows);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return {static_cast<ExitStatus>(program.exit(error))};
    return {bad_input, explain_usage(program, error)};
  }
  if (!program.get_subcommands().empty()) return {};
  std::fputs(program.help().c_str(), stderr);
  return {bad_input};
}

Outcome catching_errors(const std::function<Outcome()>& run) noexcept try {
  return run();
} catch (const InvalidInput& error) {
  return {bad_input, error.what()};
} catch (const Stopped& stop) {
  return {partial_result,
          std::string(stop.what()) + "; this job has no partial result, so no file was written"};
} catch (const std::bad_alloc&) {
  return {bad_input, "the job does not fit in memory; keep fewer variables with --top-variable"};
} catch (const std::exception& error) {
  return {failure, error.what()};
}

Outcome run_in_session(std::vector<std::string> arguments, Session& session) {
  Outcome outcome = catching_errors([&] { return parse_and_run(std::move(arguments), session); });
  session.console->monitor().set_checkpoint(nullptr);
  if (!session.checkpoint || !session.writes_results()) return outcome;
  if (outcome.status == done) {
    std::filesystem::remove(session.checkpoint_file);
  } else if (outcome.status == partial_result) {
    session.checkpoint->store();
    session.console->say("the same command goes on from " + session.checkpoint_file.string());
  }
  return outcome;
}

Outcome run_silently(std::vector<std::string> arguments, Session& session) {
  for (FILE* stream : {stdout, stderr}) std::ignore = std::freopen("/dev/null", "w", stream);
  MemoryFiles files{.discards_outputs = true};
  const MemoryFiles::InUse in_use(files);
  return run_in_session(std::move(arguments), session);
}

}  // namespace

Session& session_of(CLI::App& command) {
  CLI::App* parent = command.get_parent();
  return parent != nullptr ? session_of(*parent) : dynamic_cast<Program&>(command).session();
}

Outcome run_program(std::vector<std::string> arguments, Console& console) noexcept {
  Session session{&console};
  return catching_errors([&] { return run_in_session(std::move(arguments), session); });
}

Outcome run_as_process(std::vector<std::string> arguments, Console& console) noexcept {
  return catching_errors([&] {
    std::error_code ignored;
    const Fingerprint command(arguments, std::filesystem::current_path(ignored).native());
    const std::unique_ptr<Team> team = Team::join(command.value(), console.monitor());
    Session session{&console, team.get()};
    const Outcome outcome = catching_errors([&] {
      return (session.writes_results() ? run_in_session : run_silently)(std::move(arguments),
                                                                        session);
    });
    if (team) team->leave(outcome.status == partial_result ? "" : outcome.message);
    return session.writes_results() ? outcome : Outcome();
  });
}

std::string describe_commands() {
  Session none{};
  return describe_tree(Program(none, {}));
}

}  // namespace causalfold::cli
