#include "core/io/npy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstring>
#include <map>
#include <utility>

#include "core/base/error.hpp"

namespace causalfold {
namespace {

static_assert(std::endian::native == std::endian::little);
constexpr std::string_view magic = "\x93NUMPY";

using Converter = void (*)(const char* bytes, bool big_endian, std::span<double> out);

template <class T>
void convert(const char* bytes, bool big_endian, std::span<double> out) {
  for (double& value : out) {
    std::array<char, sizeof(T)> raw{};
    std::memcpy(raw.data(), bytes, sizeof(T));
    if (big_endian) std::ranges::reverse(raw);
    value = static_cast<double>(std::bit_cast<T>(raw));
    bytes += sizeof(T);
  }
}

Converter converter_for(std::string_view descriptor) {
  const std::map<std::string_view, Converter> converters{
      {"f8", convert<double>},        {"f4", convert<float>},
      {"i8", convert<std::int64_t>},  {"i4", convert<std::int32_t>},
      {"i2", convert<std::int16_t>},  {"i1", convert<std::int8_t>},
      {"u8", convert<std::uint64_t>}, {"u4", convert<std::uint32_t>},
      {"u2", convert<std::uint16_t>}, {"u1", convert<std::uint8_t>},
      {"b1", convert<std::uint8_t>}};
  const auto found = descriptor.empty() ? converters.end() : converters.find(descriptor.substr(1));
  if (found != converters.end()) return found->second;
  throw InvalidInput("the array does not hold plain numbers; save it after .astype(float)");
}

/// The text between `open` and `close` after a key of the header, which is a Python dictionary.
std::string_view field(std::string_view header, std::string_view key, char open, char close) {
  const std::size_t at = header.find(key);
  const std::size_t start = at == std::string_view::npos ? at : header.find(open, at + key.size());
  const std::size_t end = start == std::string_view::npos ? start : header.find(close, start + 1);
  if (end == std::string_view::npos) throw InvalidInput(fmt::format("its header has no {}", key));
  return header.substr(start + 1, end - start - 1);
}

std::vector<Index> parse_shape(std::string_view text) {
  std::vector<Index> shape;
  for (std::size_t at = 0; (at = text.find_first_of("0123456789", at)) != std::string_view::npos;) {
    at = std::from_chars(text.data() + at, text.data() + text.size(), shape.emplace_back()).ptr -
         text.data();
  }
  return shape;
}

std::string read_header(Input& input) {
  const auto take = [&](std::size_t count) {
    constexpr std::size_t longest = 1U << 20U;
    if (count > longest) throw InvalidInput("its header is too long for an array of numbers");
    std::string bytes(count, 0);
    if (input.read(bytes) < std::ssize(bytes))
      throw InvalidInput("the file ends inside its header");
    return bytes;
  };
  const char version = take(magic.size() + 2)[magic.size()];
  const std::string length_bytes = take(version == 1 ? 2 : 4);
  std::uint32_t length = 0;
  std::memcpy(&length, length_bytes.data(), length_bytes.size());
  return take(length);
}

/// False if the input ends first.
bool read_numbers(Input& input, std::string_view descriptor, std::span<double> out) {
  constexpr Index slab = Index{1} << 16;
  const Converter converter = converter_for(descriptor);
  const Index item_bytes = descriptor.back() - '0';
  const bool is_native = descriptor == "<f8";
  std::vector<char> buffer(is_native ? 0 : item_bytes * std::min(slab, std::ssize(out)));
  for (Index first = 0; first < std::ssize(out); first += slab) {
    const std::span<double> values = out.subspan(first, std::min(slab, std::ssize(out) - first));
    const std::span bytes(is_native ? reinterpret_cast<char*>(values.data()) : buffer.data(),
                          item_bytes * values.size());
    if (input.read(bytes) < std::ssize(bytes)) return false;
    if (!is_native) converter(bytes.data(), descriptor.front() == '>', values);
  }
  // A packed file is checked at its end.
  for (std::array<char, 4096> rest{}; input.read(rest) > 0;) {
  }
  return true;
}

}  // namespace

bool is_npy(std::string_view bytes) { return bytes.starts_with(magic); }

Table read_npy(Input input, const Resources& resources) {
  const std::string header = read_header(input);
  const std::string_view descriptor = field(header, "'descr'", '\'', '\'');
  std::ignore = converter_for(descriptor);
  std::vector<Index> shape = parse_shape(field(header, "'shape'", '(', ')'));
  if (shape.size() == 1) shape.push_back(1);
  if (shape.size() != 2) {
    throw InvalidInput(
        fmt::format("the array is {}-dimensional; a table has rows and columns", shape.size()));
  }
  if (shape[0] == 0 || shape[1] == 0) throw InvalidInput("the array is empty");
  const auto too_short = [&] {
    return InvalidInput(
        fmt::format("the file is shorter than its shape, {} × {}, needs", shape[0], shape[1]));
  };
  const Index most_bytes = input.known_size > 0 ? input.known_size : Index{1} << 56;
  if (most_bytes / (descriptor.back() - '0') / shape[0] < shape[1]) throw too_short();
  resources.require(bytes_of<double>(shape[0] * shape[1]), "holding its numbers",
                    "use a smaller file");

  const bool fortran = field(header, "'fortran_order'", ':', 'e').ends_with("Tru");
  Matrix storage(shape[fortran ? 1 : 0], shape[fortran ? 0 : 1]);
  if (!read_numbers(input, descriptor, {storage.data(), storage.data() + shape[0] * shape[1]}))
    throw too_short();
  return {.values = {std::move(storage), fortran},
          .explain = [](Index, Index) { return "a value is infinite"; }};
}

std::string npy_header(Index rows, Index cols) {
  constexpr std::size_t header_bytes = 118;  // With the 10 before it, a multiple of 64.
  const std::string header =
      fmt::format("{{'descr': '<f8', 'fortran_order': False, 'shape': ({}, {}), }}", rows, cols);
  return fmt::format("{}{}{:<{}}\n", magic, std::string{1, 0, header_bytes, 0}, header,
                     header_bytes - 1);
}

std::string npy_bytes(MatrixView values) {
  std::string bytes(bytes_of<double>(values.rows() * values.cols()), 0);
  char* next = bytes.data();
  for (Index i = 0; i < values.rows(); ++i) {
    for (Index j = 0; j < values.cols(); ++j, next += sizeof(double)) {
      const double value = values(i, j);
      std::memcpy(next, &value, sizeof value);
    }
  }
  return bytes;
}

}  // namespace causalfold
