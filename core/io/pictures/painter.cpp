#include <fmt/format.h>
#include <freetype/freetype.h>
#include <freetype/ftoutln.h>

#include <array>
#include <numbers>
#include <stdexcept>

#include "core/base/parallel.hpp"
#include "core/base/wording.hpp"
#include "core/io/pictures/font.hpp"
#include "core/io/pictures/formats.hpp"

namespace causalfold::pictures {
namespace {

/// FreeType counts in 64ths of a pixel.
constexpr double subpixels = 64.0 * Scene::pixels_per_unit;

FT_Vector subpixel_at(Point point) {
  return {std::lround(point.x * subpixels), std::lround(point.y * subpixels)};
}

void blend(Color& under, Color over, int coverage) {
  const int weight = over.alpha * coverage;
  const auto mix = [&](int below, int above) {
    return static_cast<std::uint8_t>(below + (above - below) * weight / (255 * 255));
  };
  under = {mix(under.red, over.red), mix(under.green, over.green), mix(under.blue, over.blue), 255};
}

/// Turns shapes into outlines, which FreeType's rasterizer fills.
class Painter {
 public:
  /// Paints only the rows from `top` up to `bottom`.
  Painter(Image& image, Index top, Index bottom) : image_(&image), top_(top), bottom_(bottom) {
    std::fill(image.pixels.begin() + top * image.width, image.pixels.begin() + bottom * image.width,
              paper);
  }

  void operator()(const Polygon& polygon) { fill(polygon.corners, FT_CURVE_TAG_ON, polygon.fill); }

  void operator()(const Line& line) {
    const double length = (line.to - line.from).length();
    const Point along = (line.to - line.from).direction();
    const double dash = line.dash > 0 ? line.dash : length;
    constexpr double scale = Scene::pixels_per_unit;
    for (double start = 0; start < length; start += 2 * dash) {
      stroke((line.from + along * start) * scale, along, std::min(dash, length - start) * scale,
             line.width * scale, line.color);
    }
  }

  void operator()(const Disc& disc) {
    if (disc.rim_width > 0) fill_circle(disc.center, disc.radius + disc.rim_width / 2, disc.rim);
    fill_circle(disc.center, disc.radius - disc.rim_width / 2, disc.fill);
  }

  void operator()(const Text& text) {
    if (!text.runs_up && !reaches(text.at.y, 2 * text.size)) return;
    const std::u32string letters = letters_of(text.words);

    if (text.has_halo) write(text, letters, text.halo_width(), paper);
    write(text, letters, 0, text.color);
  }

  void operator()(const Raster& raster) {
    const Point low = raster.box.low * Scene::pixels_per_unit;
    const Point size = raster.box.size() * Scene::pixels_per_unit;
    const Index width = std::lround(size.x);
    const Index height = std::lround(size.y);
    const Image& source = raster.image;
    const Index first = std::lround(low.y);
    for (Index y = std::max<Index>(0, top_ - first); y < std::min(height, bottom_ - first); ++y) {
      const Color* from = &source.pixels[y * source.height / height * source.width];
      Color* to = &image_->pixels[(first + y) * image_->width + std::lround(low.x)];
      for (Index x = 0; x < width; ++x) blend(to[x], from[x * source.width / width], 255);
    }
  }

 private:
  [[nodiscard]] bool reaches(double y, double margin) const {
    return (y + margin) * Scene::pixels_per_unit >= static_cast<double>(top_) &&
           (y - margin) * Scene::pixels_per_unit <= static_cast<double>(bottom_);
  }

  static void on_spans(int y, int count, const FT_Span* spans, void* user) {
    Painter& painter = *static_cast<Painter*>(user);
    Color* row = &painter.image_->pixels[y * painter.image_->width];
    for (const FT_Span& span : std::span(spans, count)) {
      for (Color& pixel : std::span(row + span.x, span.len))
        blend(pixel, painter.color_, span.coverage);
    }
  }

  /// In pixels. Lines are most of a large graph, and FreeType takes long outlines slowly or not at
  /// all, so here a pixel is covered by how far its center lies inside.
  void stroke(Point from, Point along, double length, double width, Color color) {
    const double reach = width / 2 + 0.5;
    const Box box = Box::around(std::array{from, from + along * length}).grown(reach);
    const bool is_level = std::abs(along.y) < 1e-6;
    const double slope = is_level ? 0 : along.x / along.y;
    const double half_run = is_level ? INFINITY : reach / std::abs(along.y);
    const Point across = along.across();
    for (Index y = std::max(top_, static_cast<Index>(box.low.y));
         y < std::min(bottom_, static_cast<Index>(box.high.y) + 1); ++y) {
      const double rise = static_cast<double>(y) + 0.5 - from.y;
      const double middle = from.x + slope * rise;
      const double left = std::max({0.0, box.low.x, middle - half_run});
      const double right = std::min(box.high.x, middle + half_run);
      const Index end = std::min(image_->width, static_cast<Index>(right) + 1);
      for (auto x = static_cast<Index>(left); x < end; ++x) {
        const Point offset{static_cast<double>(x) + 0.5 - from.x, rise};
        const double way = along.dot(offset);
        const double inside =
            std::min(reach - std::abs(across.dot(offset)), std::min(way, length - way) + 0.5);
        blend(image_->pixels[y * image_->width + x], color,
              static_cast<int>(255 * std::clamp(inside, 0.0, std::min(1.0, width))));
      }
    }
  }

  void fill(FT_Outline& outline, Color color) {
    color_ = color;
    FT_Raster_Params parameters{
        .flags = FT_RASTER_FLAG_AA | FT_RASTER_FLAG_DIRECT | FT_RASTER_FLAG_CLIP,
        .gray_spans = on_spans,
        .user = this,
        .clip_box = {0, top_, image_->width, bottom_}};
    if (FT_Outline_Render(font_.library(), &outline, &parameters) != 0)
      throw std::runtime_error("FreeType could not fill a shape");
  }

  void fill(std::span<const Point> corners, int tag, Color color) {
    points_.resize(corners.size());
    std::ranges::transform(corners, points_.begin(), subpixel_at);
    tags_.assign(corners.size(), tag);
    auto last =
        static_cast<std::remove_pointer_t<decltype(FT_Outline::contours)>>(corners.size() - 1);
    FT_Outline outline{1, static_cast<decltype(FT_Outline::n_points)>(corners.size()),
                       points_.data(), tags_.data(), &last};
    fill(outline, color);
  }

  /// Parabolas between the middles of an octagon's sides stay within 0.4% of a circle.
  void fill_circle(Point center, double radius, Color color) {
    constexpr double half_side = std::numbers::sqrt2 - 1;
    std::array<Point, 8> corners{{{radius, -half_side * radius}, {radius, half_side * radius}}};
    for (std::size_t i = 2; i < corners.size(); ++i) corners[i] = corners[i - 2].across();
    for (Point& corner : corners) corner += center;
    fill(corners, FT_CURVE_TAG_CONIC, color);
  }

  void write(const Text& text, std::u32string_view letters, double spread, Color color) {
    const Point along = text.runs_up ? Point{0, -1} : Point{1, 0};
    const Point up = along.across() * -1;
    const double lead = font_.width(text.words) * text.size * static_cast<int>(text.anchor) / 2;
    // Emboldening grows an outline only up and to the right.
    Point pen = text.at - along * (lead + spread) - up * (text.drop_to_baseline() + spread);
    const double unit = text.size / font_.units_per_em();
    for (const char32_t letter : letters) {
      FT_Outline& outline = font_.outline(letter);
      if (spread > 0) FT_Outline_Embolden(&outline, std::lround(2 * spread / unit));
      for (FT_Vector& point : std::span(outline.points, outline.n_points)) {
        point = subpixel_at(pen + along * (static_cast<double>(point.x) * unit) +
                            up * (static_cast<double>(point.y) * unit));
      }
      outline.flags &= ~FT_OUTLINE_OVERLAP;
      fill(outline, color);
      pen += along * (font_.advance(letter) * text.size);
    }
  }

  Image* image_;
  Index top_;
  Index bottom_;
  Font font_;
  Color color_;
  std::vector<FT_Vector> points_;
  std::vector<std::remove_pointer_t<decltype(FT_Outline::tags)>> tags_;
};

void warn_of_missing_letters(const Scene& scene, Monitor& monitor) {
  const Font font;
  const auto can_draw = [&](char32_t letter) { return font.can_draw(letter); };
  std::vector<std::string> garbled;
  for (const Shape& shape : scene.shapes) {
    const auto* text = std::get_if<Text>(&shape);
    if (text != nullptr && !std::ranges::all_of(letters_of(text->words), can_draw))
      garbled.push_back(text->words);
  }
  if (garbled.empty()) return;
  monitor.warn(
      fmt::format("the font of a PNG lacks letters of {}; .svg and .html show every script",
                  format_list(garbled)));
}

}  // namespace

Image paint(const Scene& scene, int threads, Monitor& monitor) {
  warn_of_missing_letters(scene, monitor);
  Image image{std::lround(scene.size.x) * Scene::pixels_per_unit,
              std::lround(scene.size.y) * Scene::pixels_per_unit};
  const Index bands = std::clamp<Index>(std::ssize(scene.shapes) / 200, 1, std::min(threads, 16));
  parallel_for(threads, bands, 1, [&](Index band) {
    Painter painter(image, image.height * band / bands, image.height * (band + 1) / bands);
    for (const Shape& shape : scene.shapes) std::visit(painter, shape);
  });
  return image;
}

}  // namespace causalfold::pictures
