#include "core/io/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <cerrno>
#include <cstring>
#include <memory>
#include <random>
#include <system_error>

#include "core/base/error.hpp"
#include "core/base/wording.hpp"
#include "core/io/containers.hpp"
#include "core/io/memory_files.hpp"

namespace causalfold {
namespace {

namespace fs = std::filesystem;
using GzipFile = std::unique_ptr<gzFile_s, decltype(&gzclose)>;
constexpr unsigned buffer_bytes = 1U << 17U;

[[noreturn]] void fail_to_write(const fs::path& path,
                                std::string_view reason = std::strerror(errno)) {
  throw InvalidInput(
      fmt::format("cannot write {}: {}", path.empty() ? "the output" : path.string(), reason));
}

/// Where the bytes go: a new file beside the target, which takes its place once it is complete.
/// Standard output, devices and pipes cannot be replaced, and are written directly.
class Destination {
 public:
  explicit Destination(const fs::path& path) : path_(path) {
    std::error_code ignored;
    const fs::file_status status = fs::status(path, ignored);
    if (path.empty() || path == "-") {
      descriptor_ = dup(STDOUT_FILENO);
    } else if (fs::exists(status) && !fs::is_regular_file(status)) {
      descriptor_ = open(path.c_str(), O_WRONLY | O_CLOEXEC);
    } else if (!fs::exists(status) || access(path.c_str(), W_OK) == 0) {
      target_ = fs::exists(status) ? fs::canonical(path) : path;
      draft_ = target_.parent_path() / fmt::format(".causalfold-{:08x}", std::random_device()());
      // A file without a name leaves nothing behind after a kill, but NFS has none.
      descriptor_ =
          open(fs::absolute(draft_).parent_path().c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
      is_nameless_ = descriptor_ >= 0;
      if (!is_nameless_)
        descriptor_ = open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
      if (descriptor_ >= 0 && fs::exists(status))
        fchmod(descriptor_, static_cast<mode_t>(status.permissions()));
    }
    if (descriptor_ < 0) fail_to_write(path_);
  }
  Destination(const Destination&) = delete;
  Destination& operator=(const Destination&) = delete;
  ~Destination() {
    close(descriptor_);
    if (!draft_.empty()) unlink(draft_.c_str());
  }

  [[nodiscard]] int descriptor() const { return descriptor_; }

  void commit() {
    if (draft_.empty()) return;
    const std::string handle = fmt::format("/proc/self/fd/{}", descriptor_);
    if (fsync(descriptor_) != 0 ||
        (is_nameless_ &&
         linkat(AT_FDCWD, handle.c_str(), AT_FDCWD, draft_.c_str(), AT_SYMLINK_FOLLOW) != 0) ||
        rename(draft_.c_str(), target_.c_str()) != 0)
      fail_to_write(path_);
    draft_.clear();
  }

 private:
  fs::path path_;
  fs::path target_;
  fs::path draft_;
  int descriptor_ = -1;
  bool is_nameless_ = false;
};

Input open_whole(const InputName& name, const Resources& resources) {
  if (!name.columns.empty())
    throw InvalidInput("a column may follow only the name of a file of labels or covariates");
  return open_contents(name, resources);
}

}  // namespace

FileBytes::FileBytes(const fs::path& path, const Resources& resources)
    : FileBytes(open_whole(InputName(path), resources), resources) {}

FileBytes::FileBytes(Input&& input, const Resources& resources) {
  for (Index capacity = std::max<Index>(input.known_size + 1, buffer_bytes);; capacity *= 2) {
    resources.require(capacity, "reading it", "use a smaller file");
    LargeArray<char> larger(capacity);
    std::copy_n(bytes_.data(), size_, larger.data());
    bytes_ = std::move(larger);
    size_ += input.read({bytes_.data() + size_, bytes_.data() + capacity});
    if (size_ < capacity) break;
  }
}

std::string format_extension(const fs::path& path) {
  return lowercase((path.extension() == ".gz" ? path.stem() : path).extension().string());
}

void write_file(const fs::path& path, const std::function<void(const Sink&)>& write) {
  if (MemoryFiles* memory = MemoryFiles::holder_of(path))
    return write([&held = memory->outputs[path]](std::string_view bytes) { held += bytes; });
  if (MemoryFiles::is_discarding()) return write([](std::string_view /*bytes*/) {});
  Destination destination(path);
  // zlib's mode T writes plain bytes.
  GzipFile file(gzdopen(dup(destination.descriptor()), path.extension() == ".gz" ? "wb" : "wT"),
                gzclose);
  if (!file) fail_to_write(path);
  gzbuffer(file.get(), buffer_bytes);
  write([&](std::string_view bytes) {
    if (gzfwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size()) fail_to_write(path);
  });
  if (gzclose(file.release()) != Z_OK) fail_to_write(path);
  destination.commit();
}

void require_writable(const fs::path& path) {
  std::error_code ignored;
  if (path.empty() || MemoryFiles::holder_of(path) != nullptr) return;
  // Opening a pipe and closing it again would end its reader.
  if (!fs::is_fifo(path, ignored)) const Destination trial(path);
}

void name_file_in_errors(const fs::path& path, const std::function<void()>& read) {
  try {
    read();
  } catch (const InvalidInput& error) {
    // A message may quote bytes that are not UTF-8, which a host could not take as text.
    throw InvalidInput(fmt::format("{}: {}", path == "-" ? "standard input" : path.string(),
                                   boost::locale::conv::utf_to_utf<char>(error.what())));
  }
}

}  // namespace causalfold
