#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "core/base/index.hpp"

namespace causalfold {

/// The start of an element. Names come without their prefixes.
struct XmlTag {
  std::string_view name;
  const char** attributes;

  /// Empty if it is absent.
  std::string_view operator[](std::string_view attribute) const;
};

/// A zip archive of XML parts, which are parsed as they are unpacked.
class XmlPackage {
 public:
  /// The bytes must outlive it. @throws InvalidInput, here and in `walk`, if they are damaged.
  explicit XmlPackage(std::string_view bytes);
  XmlPackage(const XmlPackage&) = delete;
  XmlPackage& operator=(const XmlPackage&) = delete;
  ~XmlPackage();

  [[nodiscard]] Index size() const { return std::ssize(cursor_.bytes); }
  [[nodiscard]] bool has(const std::string& part);

  /// `close` gets an element's name, and its text after any child. It returns whether to go on.
  void walk(const std::string& part, const std::function<void(const XmlTag&)>& open,
            const std::function<bool(std::string_view, std::string_view)>& close = {});

 private:
  struct Cursor {
    std::string_view bytes;
    std::size_t at = 0;
  };

  Cursor cursor_;
  void* archive_;
};

}  // namespace causalfold
