#include "core/base/resources.hpp"

#include <fmt/format.h>
#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <string>
#include <thread>
#include <vector>

#include "core/base/error.hpp"
#include "core/base/wording.hpp"

namespace causalfold {
namespace {

namespace fs = std::filesystem;
constexpr Index unlimited = std::numeric_limits<Index>::max();

/// Reads a line such as "MemAvailable: 123 kB".
Index kilobyte_field(const char* file, std::string_view key) {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(key)) return std::stoll(line.substr(key.size())) * 1024;
  }
  return 0;
}

/// This process's cgroups and their ancestors, whose limits all apply: those of version 2, and
/// those of one version 1 controller.
std::vector<fs::path> cgroup_folders(const std::string& controller) {
  std::vector<fs::path> folders;
  std::ifstream lines("/proc/self/cgroup");
  for (std::string id, controllers, path; std::getline(lines, id, ':') &&
                                          std::getline(lines, controllers, ':') &&
                                          std::getline(lines, path);) {
    const bool version2 = controllers.empty();
    if (!version2 && ("," + controllers + ",").find("," + controller + ",") == std::string::npos) {
      continue;
    }
    fs::path folder = fs::path("/sys/fs/cgroup") / (version2 ? "" : controller);
    folders.push_back(folder);
    for (const fs::path& part : fs::path(path).relative_path()) folders.push_back(folder /= part);
  }
  return folders;
}

/// No file, "max" and -1 all mean that there is no limit.
Index read_limit(std::istream&& file) {
  Index limit = 0;
  return file >> limit && limit > 0 ? limit : unlimited;
}

Index processor_quota(const fs::path& folder) {
  Index quota = 0;
  Index period = 0;
  if (!(std::ifstream(folder / "cpu.max") >> quota >> period)) {
    quota = read_limit(std::ifstream(folder / "cpu.cfs_quota_us"));
    period = read_limit(std::ifstream(folder / "cpu.cfs_period_us"));
  }
  return quota == unlimited || period == unlimited ? unlimited : ceil_divide(quota, period);
}

}  // namespace

int available_threads() {
  cpu_set_t mask;
  Index threads = sched_getaffinity(0, sizeof mask, &mask) == 0
                      ? CPU_COUNT(&mask)
                      : static_cast<int>(std::thread::hardware_concurrency());
  for (const fs::path& folder : cgroup_folders("cpu")) {
    threads = std::min(threads, processor_quota(folder));
  }
  return static_cast<int>(std::max<Index>(threads, 1));
}

Index available_memory() {
  const Index unused = kilobyte_field("/proc/meminfo", "MemAvailable:");
  Index bytes = unused > 0 ? unused + resident_memory() : unlimited;
  for (const fs::path& folder : cgroup_folders("memory")) {
    for (const char* file : {"memory.max", "memory.limit_in_bytes"}) {
      bytes = std::min(bytes, read_limit(std::ifstream(folder / file)));
    }
  }
  rlimit address_space{};
  if (getrlimit(RLIMIT_AS, &address_space) == 0 && address_space.rlim_cur != RLIM_INFINITY) {
    bytes = std::min(bytes, static_cast<Index>(address_space.rlim_cur));
  }
  return bytes;
}

Index resident_memory() { return kilobyte_field("/proc/self/status", "VmRSS:"); }

Index peak_memory() { return kilobyte_field("/proc/self/status", "VmHWM:"); }

bool Resources::has_room(Index bytes) const {
  // Asking the system takes longer than a step that needs so little.
  const bool is_negligible = bytes < memory / 100'000;
  return is_negligible || bytes <= memory - resident_memory();
}

void Resources::require(Index bytes, std::string_view job, std::string_view remedy) const {
  if (has_room(bytes)) return;
  throw InvalidInput(fmt::format("{} needs {} of memory, and the limit (--memory) is {}; {}", job,
                                 format_bytes(bytes + resident_memory()), format_bytes(memory),
                                 remedy));
}

}  // namespace causalfold
