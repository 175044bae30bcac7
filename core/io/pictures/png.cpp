// The plainest PNG: rows of 8-bit RGBA without a filter, which suits lines on a blank page.
#include <libdeflate.h>

#include <cstring>
#include <memory>

#include "core/base/large_array.hpp"
#include "core/io/pictures/formats.hpp"

namespace causalfold::pictures {
namespace {

std::string big_endian(Index number) {
  std::string bytes;
  for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>(number >> shift);
  return bytes;
}

void append_chunk(std::string_view type, std::string_view data, std::string& png) {
  png += big_endian(std::ssize(data));
  const std::size_t start = png.size();
  png.append(type).append(data);
  png += big_endian(libdeflate_crc32(0, &png[start], png.size() - start));
}

}  // namespace

std::string encode_png(const Image& image) {
  const Index row_bytes = bytes_of<Color>(image.width);
  const Index size = image.height * (1 + row_bytes);
  LargeArray<char> rows(size);  // Each starts with its filter, 0.
  for (Index y = 0; y < image.height; ++y)
    std::memcpy(&rows[y * (1 + row_bytes) + 1], &image.pixels[y * image.width], row_bytes);

  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(1), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  const std::size_t room = libdeflate_zlib_compress_bound(compressor.get(), size);
  LargeArray<char> packed(static_cast<Index>(room));
  const std::size_t used =
      libdeflate_zlib_compress(compressor.get(), rows.data(), size, packed.data(), room);

  std::string png = "\x89PNG\r\n\x1a\n";
  const std::string depth_and_kind{8, 6, 0, 0, 0};
  append_chunk("IHDR", big_endian(image.width) + big_endian(image.height) + depth_and_kind, png);
  append_chunk("IDAT", {packed.data(), used}, png);
  append_chunk("IEND", "", png);
  return png;
}

}  // namespace causalfold::pictures
