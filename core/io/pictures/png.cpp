// The plainest PNG: rows of 8-bit RGBA without a filter, which suits lines on a blank page. libpng
// would compress them on one thread, which takes longer than drawing them.
#include <zlib.h>

#include <memory>

#include "core/base/parallel.hpp"
#include "core/io/pictures/formats.hpp"

namespace causalfold::pictures {
namespace {

std::string big_endian(std::uint64_t number) {
  std::string bytes;
  for (const unsigned shift : {24, 16, 8, 0}) bytes += static_cast<char>(number >> shift);
  return bytes;
}

Bytef* as_zlib_bytes(std::string& text) { return reinterpret_cast<Bytef*>(text.data()); }

std::string png_chunk(const char* type, const std::string& data) {
  std::string body = type + data;
  return big_endian(data.size()) + body + big_endian(crc32_z(0, as_zlib_bytes(body), body.size()));
}

/// Some rows as blocks of a deflate stream. They end on a whole byte, so that more can follow.
struct PackedRows {
  std::string blocks;
  uLong checksum;
  Index size;  ///< Unpacked.
};

PackedRows pack_rows(const Image& image, Index first, Index end) {
  std::string rows;
  rows.reserve((end - first) * (1 + bytes_of<Color>(image.width)));
  for (Index y = first; y < end; ++y) {
    rows += '\0';  // The filter.
    rows.append(reinterpret_cast<const char*>(&image.pixels[y * image.width]),
                bytes_of<Color>(image.width));
  }
  z_stream stream{.next_in = as_zlib_bytes(rows), .avail_in = static_cast<uInt>(rows.size())};
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&deflateEnd)> ending(&stream, deflateEnd);
  constexpr uLong flush_bytes = 16;
  std::string blocks(deflateBound(&stream, rows.size()) + flush_bytes, 0);
  stream.next_out = as_zlib_bytes(blocks);
  stream.avail_out = static_cast<uInt>(blocks.size());
  deflate(&stream, end == image.height ? Z_FINISH : Z_SYNC_FLUSH);
  return {blocks.substr(0, stream.total_out), adler32_z(1, as_zlib_bytes(rows), rows.size()),
          std::ssize(rows)};
}

}  // namespace

std::string encode_png(const Image& image, int threads) {
  const Index height = ceil_divide(Index{1} << 16, image.width);
  std::vector<PackedRows> strips(ceil_divide(image.height, height));
  parallel_for(threads, std::ssize(strips), 1, [&](Index i) {
    strips[i] = pack_rows(image, i * height, std::min(image.height, (i + 1) * height));
  });
  std::string stream = "\x78\x01";  // The header of zlib's format, RFC 1950.
  uLong checksum = 1;
  for (const PackedRows& strip : strips) {
    stream += strip.blocks;
    checksum = adler32_combine(checksum, strip.checksum, strip.size);
  }
  const std::string depth_and_kind{8, 6, 0, 0, 0};
  return "\x89PNG\r\n\x1a\n" +
         png_chunk("IHDR", big_endian(image.width) + big_endian(image.height) + depth_and_kind) +
         png_chunk("IDAT", stream + big_endian(checksum)) + png_chunk("IEND", "");
}

}  // namespace causalfold::pictures
