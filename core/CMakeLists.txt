# What the backends build on. It keeps no global state, since the CUDA module has its own copy.
causalfold_list_sources(base_sources backend base)
list(REMOVE_ITEM base_sources backend/devices.cpp)
add_library(causalfold_base OBJECT ${base_sources})
target_link_libraries(causalfold_base PUBLIC fmt::fmt
  PRIVATE Boost::headers Eigen3::Eigen Threads::Threads)
target_compile_definitions(causalfold_base PUBLIC CAUSALFOLD_VERSION="${PROJECT_VERSION}")

causalfold_list_sources(sources causal graph io manifold ranks)
if(CAUSALFOLD_SANITIZE STREQUAL thread)
  # That build is for the backend suite, which needs none of these.
  list(FILTER sources EXCLUDE REGEX "^io/|^ranks/|/(effects|fitting|homology|learning|resampling)/")
endif()
add_library(causalfold SHARED ${sources})
add_library(causalfold::causalfold ALIAS causalfold)
target_link_libraries(causalfold
  PUBLIC $<BUILD_INTERFACE:fmt::fmt>
  PRIVATE causalfold_base causalfold_cpu Boost::headers Eigen3::Eigen nlohmann_json::nlohmann_json
          FastFloat::fast_float pugixml::pugixml c::expat c::hdf5 c::minizip ZLIB::ZLIB
          ${CMAKE_DL_LIBS})
# The C library has iconv, but conda's header names that of a library of its own.
find_library(iconv_LIBRARY iconv)
if(iconv_LIBRARY)
  target_link_libraries(causalfold PRIVATE ${iconv_LIBRARY})
endif()
# See io/static_libraries.cpp.
target_link_options(causalfold PRIVATE LINKER:--wrap=stderr,--wrap=stdout)
target_compile_definitions(causalfold INTERFACE CAUSALFOLD_VERSION="${PROJECT_VERSION}")
target_link_options(causalfold PRIVATE ${CAUSALFOLD_OWN_SYMBOLS})

causalfold_unite_target(causalfold_base)
causalfold_unite_target(causalfold)

target_sources(causalfold PRIVATE backend/devices.cpp)
set_source_files_properties(backend/devices.cpp PROPERTIES
  COMPILE_DEFINITIONS CAUSALFOLD_CUDA_MAJOR=$<IF:$<BOOL:${CUDAToolkit_FOUND}>,${CUDAToolkit_VERSION_MAJOR},0>)
