find_package(Threads REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
pkg_check_modules(LIBDEFLATE REQUIRED IMPORTED_TARGET GLOBAL libdeflate)
pkg_check_modules(PICTURES IMPORTED_TARGET GLOBAL libpng libturbojpeg libwebp libwebpmux)
find_library(MESHOPTIMIZER_LIBRARY meshoptimizer REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
if(NOT PICTURES_FOUND)
  list(FILTER sources EXCLUDE REGEX "/import/image/[^/]*$")
endif()
add_library(ulna_import STATIC ${sources})
add_library(ulna::import ALIAS ulna_import)
ulna_configure_internal(ulna_import)
target_link_libraries(ulna_import
  PUBLIC ulna::runtime
  PRIVATE PkgConfig::JANSSON PkgConfig::LIBDEFLATE ${MESHOPTIMIZER_LIBRARY} ulna::pool
    Threads::Threads)
if(PICTURES_FOUND)
  target_link_libraries(ulna_import PRIVATE PkgConfig::PICTURES)
endif()
ulna_add_kernels(ulna_import)
ulna_add_shared(ulna_import)
