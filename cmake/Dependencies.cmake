# Each part finds only what it links. package/KartstepConfig.cmake finds the same for an installed copy.

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(FlatBuffers REQUIRED)
find_package(fmt REQUIRED)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

# Header-only, and none has a CMake or pkg-config file everywhere.
find_path(KARTSTEP_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(KARTSTEP_UTF8_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
find_path(KARTSTEP_ASIO_INCLUDE_DIR asio.hpp REQUIRED)
add_library(kartstep_asio INTERFACE)
target_include_directories(kartstep_asio SYSTEM INTERFACE $<BUILD_INTERFACE:${KARTSTEP_ASIO_INCLUDE_DIR}>)
target_link_libraries(kartstep_asio INTERFACE Threads::Threads)
if(WIN32)
  target_link_libraries(kartstep_asio INTERFACE ws2_32 mswsock)
endif()

if(KARTSTEP_BUILD_IMPORT OR KARTSTEP_BUILD_SERVER)
  find_package(nlohmann_json REQUIRED)
endif()

if(KARTSTEP_BUILD_IMPORT)
  # A target, so that an installed package names no path of the machine that built it.
  find_library(KARTSTEP_CSV_LIBRARY csv REQUIRED)
  add_library(kartstep::libcsv UNKNOWN IMPORTED)
  set_target_properties(kartstep::libcsv PROPERTIES IMPORTED_LOCATION ${KARTSTEP_CSV_LIBRARY})
  find_package(Boost 1.74 CONFIG REQUIRED)
  find_package(pugixml REQUIRED)
  find_package(TinyGLTF REQUIRED)
  find_package(tinyobjloader REQUIRED)
  find_package(tomlplusplus REQUIRED)
endif()

if(KARTSTEP_BUILD_SERVER)
  find_package(OpenSSL REQUIRED)
  find_path(KARTSTEP_BEAST_INCLUDE_DIR boost/beast.hpp REQUIRED)
  pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)
endif()

if(KARTSTEP_BUILD_TOOLS OR KARTSTEP_BUILD_PLAY)
  find_package(CLI11 REQUIRED)
endif()

if(KARTSTEP_BUILD_FLEET)
  pkg_check_modules(nats REQUIRED IMPORTED_TARGET libnats)
endif()

if(KARTSTEP_BUILD_PLAY)
  find_package(SDL2 REQUIRED)
  pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET epoxy)
  pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
  # Dear ImGui has no build of its own, so each system lays it out differently.
  find_path(KARTSTEP_IMGUI_INCLUDE_DIR imgui.h PATH_SUFFIXES imgui REQUIRED)
  find_library(KARTSTEP_IMGUI_LIBRARY imgui REQUIRED)
  add_library(kartstep_imgui INTERFACE)
  target_include_directories(kartstep_imgui SYSTEM INTERFACE
    ${KARTSTEP_IMGUI_INCLUDE_DIR} ${KARTSTEP_IMGUI_INCLUDE_DIR}/backends)
  target_link_libraries(kartstep_imgui INTERFACE ${KARTSTEP_IMGUI_LIBRARY} PkgConfig::stb)
endif()
