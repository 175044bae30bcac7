# What core/io/pictures needs: FreeType, and the files that are built into it.
causalfold_require(libfreetype-dev Freetype)
set(freetype Freetype::Freetype)

# Where it links, the static FreeType spares a wheel and each start four shared libraries.
cmake_path(REPLACE_FILENAME FREETYPE_LIBRARY_RELEASE libfreetype.a OUTPUT_VARIABLE archive)
if(EXISTS ${archive})
  causalfold_require_c(libbrotli-dev brotlicommon brotli/decode.h)
  causalfold_require_c(libbrotli-dev brotlidec brotli/decode.h c::brotlicommon)
  causalfold_require_c(libbz2-dev bz2 bzlib.h)
  causalfold_require_c(libpng-dev png16 png.h ZLIB::ZLIB)
  add_library(c::freetype INTERFACE IMPORTED)
  target_include_directories(c::freetype INTERFACE ${FREETYPE_INCLUDE_DIRS})
  target_link_libraries(c::freetype INTERFACE ${archive} c::brotlidec c::bz2 c::png16)
  include(CheckCXXSourceCompiles)
  block()
    set(CMAKE_REQUIRED_LIBRARIES c::freetype)
    check_cxx_source_compiles("#include <freetype/freetype.h>
      int main() { return FT_Init_FreeType(nullptr); }" FREETYPE_LINKS_STATICALLY)
  endblock()
  if(FREETYPE_LINKS_STATICALLY)
    set(freetype c::freetype)
  endif()
endif()
target_link_libraries(causalfold PRIVATE ${freetype})

set(font_search CAUSALFOLD_FONT DejaVuSans.ttf PATHS ENV CONDA_PREFIX
    PATH_SUFFIXES fonts share/fonts/truetype/dejavu share/fonts/dejavu-sans-fonts share/fonts/TTF
    DOC "The font of PNG pictures")
find_file(${font_search})
if(NOT CAUSALFOLD_FONT)
  causalfold_unpack(fonts-dejavu-core)
  find_file(${font_search} REQUIRED)
endif()

# Defines the function `name` of assets.hpp. The assembler reads the file, which takes no time.
function(causalfold_build_in name file)
  set(source ${PROJECT_BINARY_DIR}/assets/${name}.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include "core/io/pictures/assets.hpp"
asm(".pushsection .rodata\n causalfold_@name@: .incbin \"@file@\"\n causalfold_@name@_end: .popsection");
extern "C" __attribute__((visibility("hidden"))) const char causalfold_@name@[], causalfold_@name@_end[];
std::string_view causalfold::pictures::assets::@name@() { return {causalfold_@name@, causalfold_@name@_end}; }
]])
  target_sources(causalfold PRIVATE ${source})
  set_source_files_properties(${source} TARGET_DIRECTORY causalfold PROPERTIES OBJECT_DEPENDS ${file})
endfunction()

causalfold_build_in(font ${CAUSALFOLD_FONT})
foreach(file page.html page.css viewer.js graph.js figure.js)
  string(MAKE_C_IDENTIFIER ${file} name)
  causalfold_build_in(${name} ${PROJECT_SOURCE_DIR}/core/io/pictures/page/${file})
endforeach()
