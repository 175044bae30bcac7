# Libraries come from the system where it has them, and otherwise from tools/setup.sh. Configuring
# is all it takes, so the scripts, a plain cmake call and a Python build share one mechanism.
set(CAUSALFOLD_DEPENDENCIES ${PROJECT_SOURCE_DIR}/build/dependencies
    CACHE PATH "Where the libraries that the system lacks are unpacked")
list(APPEND CMAKE_SYSTEM_PREFIX_PATH ${CAUSALFOLD_DEPENDENCIES}/usr)

function(causalfold_unpack debian_package)
  execute_process(
    COMMAND ${CMAKE_COMMAND} -E env CAUSALFOLD_DEPENDENCIES=${CAUSALFOLD_DEPENDENCIES}
            bash ${PROJECT_SOURCE_DIR}/tools/setup.sh library ${debian_package}
    COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# Takes a Debian package's name, then the arguments of find_package.
macro(causalfold_require debian_package name)
  find_package(${name} ${ARGN} QUIET)
  if(NOT ${name}_FOUND)
    causalfold_unpack(${debian_package})
    unset(${name}_DIR CACHE)
    find_package(${name} ${ARGN} REQUIRED)
  endif()
endmacro()

# For a C library without a CMake package. Makes the target c::NAME, static where there is a choice.
function(causalfold_require_c debian_package name header)
  set(folders PATH_SUFFIXES hdf5/serial)
  find_path(${name}_INCLUDE_DIR ${header} ${folders})
  if(NOT ${name}_INCLUDE_DIR)
    causalfold_unpack(${debian_package})
    find_path(${name}_INCLUDE_DIR ${header} ${folders} REQUIRED)
  endif()
  find_library(${name}_LIBRARY NAMES lib${name}.a ${name} NAMES_PER_DIR ${folders} REQUIRED)
  add_library(c::${name} INTERFACE IMPORTED)
  target_include_directories(c::${name} INTERFACE ${${name}_INCLUDE_DIR})
  target_link_libraries(c::${name} INTERFACE ${${name}_LIBRARY} ${ARGN})
endfunction()

find_package(Threads REQUIRED)
causalfold_require(libboost-dev Boost 1.74 CONFIG)
causalfold_require(libcli11-dev CLI11 2.1 CONFIG)
causalfold_require(libeigen3-dev Eigen3 CONFIG)
causalfold_require(libfast-float-dev FastFloat CONFIG)
causalfold_require(libfmt-dev fmt 9 CONFIG)
causalfold_require(libhwy-dev hwy 1.0.3 CONFIG)
causalfold_require(libpugixml-dev pugixml CONFIG)
causalfold_require(nlohmann-json3-dev nlohmann_json 3.10 CONFIG)
causalfold_require(zlib1g-dev ZLIB)
causalfold_require_c(libexpat1-dev expat expat.h)
causalfold_require_c(libminizip-dev minizip minizip/unzip.h ZLIB::ZLIB)
causalfold_require_c(libaec-dev aec libaec.h)
causalfold_require_c(libaec-dev sz szlib.h c::aec)
causalfold_require_c(libhdf5-dev hdf5 hdf5.h c::sz ZLIB::ZLIB ${CMAKE_DL_LIBS})

# The shared HDF5 loads libcurl and some thirty more libraries at each start. The static one leaves
# them out, in the releases that can be linked without their driver for S3.
include(CheckCXXSourceCompiles)
block()
  set(CMAKE_REQUIRED_LIBRARIES c::hdf5)
  check_cxx_source_compiles("#include <hdf5.h>\nint main() { return H5open(); }" HDF5_STANDS_ALONE)
endblock()
if(NOT HDF5_STANDS_ALONE)
  find_library(hdf5_SHARED_LIBRARY hdf5 PATH_SUFFIXES hdf5/serial REQUIRED)
  set_target_properties(c::hdf5 PROPERTIES INTERFACE_LINK_LIBRARIES ${hdf5_SHARED_LIBRARY})
endif()

# Eigen's own threads would ignore --threads and change the order of its sums.
add_compile_definitions(EIGEN_MPL2_ONLY EIGEN_DONT_PARALLELIZE)

if(CAUSALFOLD_TESTS)
  causalfold_require(libbenchmark-dev benchmark CONFIG)
  causalfold_require(libboost-context-dev boost_context CONFIG)
  causalfold_require(libgtest-dev GTest CONFIG)
endif()

find_package(CUDAToolkit 12 QUIET)
