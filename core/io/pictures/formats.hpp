// A scene as PNG, as SVG, and in a web page.
#pragma once

#include <string>
#include <string_view>

#include "core/base/monitor.hpp"
#include "core/io/pictures/scene.hpp"

namespace causalfold::pictures {

[[nodiscard]] std::string encode_png(const Image& image, int threads = 1);

/// Warns of words that the font cannot show.
[[nodiscard]] Image paint(const Scene& scene, int threads, Monitor& monitor);

/// One element without ids or style sheets, so that a page can hold several.
[[nodiscard]] std::string svg_of(const Scene& scene);

/// A page in which the scene can be zoomed and searched.
[[nodiscard]] std::string figure_page(const Scene& scene);

/// A page whose script draws the graph that `json` describes, above the key.
[[nodiscard]] std::string graph_page(const Scene& key, std::string_view json);

/// Text that stays text in XML and HTML.
[[nodiscard]] std::string markup_text(std::string_view text);

/// A quoted string that cannot end the script element that holds it.
[[nodiscard]] std::string json_text(std::string_view text);

/// "#rrggbb".
[[nodiscard]] std::string hex_of(Color color);

}  // namespace causalfold::pictures
