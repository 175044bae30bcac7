// The module causalfold._engine: one command of the program, on files that are held in memory.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <chrono>
#include <future>

#include "core/io/memory_files.hpp"
#include "tools/cli/program.hpp"
#include "tools/python/arrays.hpp"

namespace causalfold::python {
namespace {

namespace nb = nanobind;

/// Runs on a thread of its own, so that Python's stays free for progress and Ctrl-C. That also ends
/// its helping threads with the job, which a later fork could not do without.
class Job final : public cli::Console {
 public:
  ~Job() override {
    stop();
    const nb::gil_scoped_release released;
    if (running_.valid()) running_.wait();
  }

  void hold_bytes(const std::string& path, const nb::bytes& bytes) {
    files_.inputs[path] = {bytes.c_str(), bytes.size()};
    borrowed_.append(bytes);
  }

  void hold_dense(const std::string& path, const DenseArray& values, Names columns, Names rows) {
    hold(path, [values] { return dense_table(values); }, std::move(columns), std::move(rows));
  }

  void hold_sparse(const std::string& path, const SparseArrays& values, Names columns, Names rows) {
    hold(path, [values] { return sparse_table(values); }, std::move(columns), std::move(rows));
  }

  void start(std::vector<std::string> arguments) {
    running_ = std::async(std::launch::async, [this, arguments = std::move(arguments)] {
      const MemoryFiles::InUse in_use(files_);
      return cli::run_program(arguments, *this);
    });
  }

  [[nodiscard]] bool wait(double seconds) const {
    return running_.wait_for(std::chrono::duration<double>(seconds)) == std::future_status::ready;
  }

  void stop() { monitor().stop_after(monitor().elapsed_seconds()); }

  /// The exit status, the message, the summary and the outputs.
  [[nodiscard]] nb::tuple finish() {
    const auto [status, message] = running_.get();
    nb::dict outputs;
    for (auto& [path, bytes] : files_.outputs) outputs[path.c_str()] = to_array(std::move(bytes));
    for (auto& [path, table] : files_.results) outputs[path.c_str()] = to_python(std::move(table));
    return nb::make_tuple(static_cast<int>(status), nb::bytes(message.data(), message.size()),
                          summary_, outputs);
  }

  void begin_progress(bool /*quiet*/) override {}
  void end_progress() override {}
  void say(std::string_view line) override { summary_.emplace_back(line); }

 private:
  void hold(const std::string& path, std::function<Table()> make, Names columns, Names rows) {
    files_.tables[path] = [make = std::move(make), columns = std::move(columns),
                           rows = std::move(rows)] { return with_names(make(), columns, rows); };
  }

  MemoryFiles files_;
  nb::list borrowed_;
  std::vector<std::string> summary_;
  std::future<cli::Outcome> running_;
};

}  // namespace
}  // namespace causalfold::python

NB_MODULE(_engine, module) {
  using namespace causalfold::python;
  module.attr("version") = CAUSALFOLD_VERSION;
  module.def("describe_commands", causalfold::cli::describe_commands);
  nb::class_<SparseArrays>(module, "SparseArrays")
      .def(
          nb::init<Vector<std::int64_t>, Vector<std::int32_t>, Vector<float>, causalfold::Index>());
  nb::class_<Job>(module, "Job")
      .def(nb::init())
      .def("hold_bytes", &Job::hold_bytes)
      .def("hold_dense", &Job::hold_dense)
      .def("hold_sparse", &Job::hold_sparse)
      .def("start", &Job::start)
      .def("wait", &Job::wait, nb::call_guard<nb::gil_scoped_release>())
      .def("stop", &Job::stop)
      .def("progress", [](Job& job) { return job.progress_line(); })
      .def("warnings", [](Job& job) { return job.monitor().warnings(); })
      .def("finish", &Job::finish);
}
