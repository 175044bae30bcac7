#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "core/base/large_array.hpp"
#include "core/base/resources.hpp"

namespace causalfold {

class Input;

/// The whole contents of a file, as `open_contents` gives them: unpacked, and with text as UTF-8.
/// "-" is standard input, and the path may have the parts of an `InputName`, other than columns.
class FileBytes {
 public:
  /// @throws InvalidInput if it cannot be read whole, is empty, or does not fit.
  FileBytes(const std::filesystem::path& path, const Resources& resources);
  FileBytes(Input&& input, const Resources& resources);

  [[nodiscard]] std::string_view view() const { return {bytes_.data(), bytes_.data() + size_}; }

 private:
  LargeArray<char> bytes_;
  Index size_ = 0;
};

/// The extension in lower case, looking past ".gz".
[[nodiscard]] std::string format_extension(const std::filesystem::path& path);

/// Takes the next piece of an output.
using Sink = std::function<void(std::string_view)>;

/// Writes a file whole or not at all, as gzip if its name ends in ".gz". An empty path or "-" is
/// standard output. @throws InvalidInput if it cannot be written.
void write_file(const std::filesystem::path& path, const std::function<void(const Sink&)>& write);

/// Fails now, before the work, if `write_file` could not even begin.
void require_writable(const std::filesystem::path& path);

/// Runs `read`, and puts the file's name before the message of any InvalidInput.
void name_file_in_errors(const std::filesystem::path& path, const std::function<void()>& read);

}  // namespace causalfold
