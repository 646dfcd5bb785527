# Each part finds only what it links.

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(FlatBuffers REQUIRED)
find_package(fmt REQUIRED)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

# Header-only, and neither has a CMake or pkg-config file everywhere.
find_path(KARTSTEP_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(KARTSTEP_ASIO_INCLUDE_DIR asio.hpp REQUIRED)
add_library(kartstep_asio INTERFACE)
target_include_directories(kartstep_asio SYSTEM INTERFACE ${KARTSTEP_ASIO_INCLUDE_DIR})
target_link_libraries(kartstep_asio INTERFACE Threads::Threads)

if(KARTSTEP_BUILD_IMPORT OR KARTSTEP_BUILD_SERVER)
  find_package(nlohmann_json REQUIRED)
endif()

if(KARTSTEP_BUILD_IMPORT)
  find_package(pugixml REQUIRED)
  find_package(TinyGLTF REQUIRED)
  find_package(tinyobjloader REQUIRED)
  find_package(tomlplusplus REQUIRED)
endif()

if(KARTSTEP_BUILD_SERVER)
  find_package(OpenSSL REQUIRED)
  pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
  pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)
endif()

if(KARTSTEP_BUILD_TOOLS)
  find_package(CLI11 REQUIRED)
endif()
