# Builds the libraries from KARTSTEP_DEPENDENCY_SOURCES and links them in, for a target that has no packages or
# a library that must stand alone. `need_sources` in scripts/common.sh fills that folder from Debian:
#
#   include/                            the header-only libraries, and nothing of the system's C library
#   libsodium/ libzstd/ libcsv/ pugixml/   their sources, as released
#   sqlite3/                            sqlite3.c and its header, which `scripts/sdk` adds for the command
enable_language(C)
set(sources ${KARTSTEP_DEPENDENCY_SOURCES})
if(NOT IS_DIRECTORY ${sources}/include OR NOT IS_DIRECTORY ${sources}/libsodium)
  message(FATAL_ERROR "KARTSTEP_DEPENDENCY_SOURCES is ${sources}, which lacks include/ or libsodium/.")
endif()
if(KARTSTEP_INSTALL OR KARTSTEP_BUILD_SERVER)
  message(FATAL_ERROR "KARTSTEP_DEPENDENCY_SOURCES is for clients. "
    "Configure with -DKARTSTEP_INSTALL=OFF -DKARTSTEP_BUILD_SERVER=OFF.")
endif()

foreach(library IN ITEMS ASIO XXHASH)
  set(KARTSTEP_${library}_INCLUDE_DIR ${sources}/include CACHE PATH "")
endforeach()
set(KARTSTEP_UTF8_INCLUDE_DIR ${sources}/include/utf8cpp CACHE PATH "")

# kartstep_bundle_headers(TARGET [DEFINITION...])
function(kartstep_bundle_headers target)
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE ${sources}/include)
  target_compile_definitions(${target} INTERFACE ${ARGN})
endfunction()

# kartstep_bundle(TARGET INCLUDES folder... SOURCES pattern...)
# Defines the static library bundled_NAME, and TARGET for it. Patterns take in subfolders.
function(kartstep_bundle target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "INCLUDES;SOURCES")
  string(REGEX REPLACE ".*::" "bundled_" library ${target})
  file(GLOB_RECURSE files ${arg_SOURCES})
  add_library(${library} STATIC ${files})
  add_library(${target} ALIAS ${library})
  target_include_directories(${library} SYSTEM PUBLIC ${arg_INCLUDES})
  target_compile_options(${library} PRIVATE -w)
  set_target_properties(${library} PROPERTIES
    POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden UNITY_BUILD OFF)
endfunction()

kartstep_bundle_headers(fmt::fmt FMT_HEADER_ONLY)
kartstep_bundle_headers(flatbuffers::flatbuffers)
find_program(KARTSTEP_FLATC flatc REQUIRED)
add_executable(flatbuffers::flatc IMPORTED)
set_target_properties(flatbuffers::flatc PROPERTIES IMPORTED_LOCATION ${KARTSTEP_FLATC})

# Without its `configure`, libsodium is its portable code.
set(sodium_version ${PROJECT_BINARY_DIR}/sodium_version)
configure_file(${sources}/libsodium/builds/msvc/version.h ${sodium_version}/sodium/version.h COPYONLY)
configure_file(${sources}/libsodium/src/libsodium/include/sodium/export.h ${sodium_version}/sodium/export.h COPYONLY)
kartstep_bundle(kartstep::libsodium
  INCLUDES ${sources}/libsodium/src/libsodium/include ${sodium_version}
  SOURCES ${sources}/libsodium/src/libsodium/*.c)
target_include_directories(bundled_libsodium PRIVATE
  ${sources}/libsodium/src/libsodium/include/sodium ${sodium_version}/sodium)
target_compile_definitions(bundled_libsodium PUBLIC SODIUM_STATIC PRIVATE CONFIGURED=1
  $<$<STREQUAL:${CMAKE_C_BYTE_ORDER},LITTLE_ENDIAN>:NATIVE_LITTLE_ENDIAN>)
target_compile_options(bundled_libsodium PRIVATE
  $<$<NOT:$<C_COMPILER_ID:MSVC>>:-fno-strict-aliasing -fno-strict-overflow>)

set(zstd ${sources}/libzstd/lib)
kartstep_bundle(kartstep::libzstd INCLUDES ${zstd} SOURCES ${zstd}/common/*.c ${zstd}/compress/*.c ${zstd}/decompress/*.c)
target_compile_definitions(bundled_libzstd PRIVATE ZSTD_DISABLE_ASM)

if(NOT KARTSTEP_BUILD_IMPORT)
  return()
endif()

foreach(target IN ITEMS Boost::headers CLI11::CLI11 nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
  kartstep_bundle_headers(${target})
endforeach()
kartstep_bundle(pugixml::pugixml INCLUDES ${sources}/pugixml/src SOURCES ${sources}/pugixml/src/*.cpp)

# kartstep_bundle_single_header(TARGET HEADER SWITCH [DEFINITION...]): one that holds its code behind a macro.
function(kartstep_bundle_single_header target header switch)
  set(source ${PROJECT_BINARY_DIR}/bundled/${header}.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT "#define ${switch}\n#include <${header}>\n")
  kartstep_bundle(${target} INCLUDES ${sources}/include SOURCES ${source})
  get_target_property(library ${target} ALIASED_TARGET)
  target_compile_definitions(${library} PUBLIC ${ARGN})
endfunction()

kartstep_bundle_single_header(TinyGLTF::TinyGLTF tiny_gltf.h TINYGLTF_IMPLEMENTATION
  TINYGLTF_NO_STB_IMAGE TINYGLTF_NO_STB_IMAGE_WRITE)
kartstep_bundle_single_header(tinyobjloader::tinyobjloader_double tiny_obj_loader.h TINYOBJLOADER_IMPLEMENTATION
  TINYOBJLOADER_USE_DOUBLE)

if(KARTSTEP_BUILD_TOOLS)
  kartstep_bundle(kartstep::libsqlite3 INCLUDES ${sources}/sqlite3 SOURCES ${sources}/sqlite3/*.c)
  target_compile_definitions(bundled_libsqlite3 PRIVATE SQLITE_OMIT_LOAD_EXTENSION)
endif()

# Shared, because its licence, the LGPL, asks that a user can replace it.
add_library(bundled_libcsv SHARED ${sources}/libcsv/libcsv.c)
add_library(kartstep::libcsv ALIAS bundled_libcsv)
target_include_directories(bundled_libcsv SYSTEM PUBLIC ${sources}/libcsv)
set_target_properties(bundled_libcsv PROPERTIES
  OUTPUT_NAME csv WINDOWS_EXPORT_ALL_SYMBOLS ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
