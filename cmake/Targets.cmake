# Language level, include roots, warnings and sanitizers for every target of the project.
function(kartstep_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  # Before any folders that a parent project has given all its targets.
  target_include_directories(${target} BEFORE PRIVATE ${PROJECT_SOURCE_DIR}/shared ${PROJECT_SOURCE_DIR})
  set_target_properties(${target} PROPERTIES
    CXX_EXTENSIONS OFF
    COMPILE_WARNING_AS_ERROR ${KARTSTEP_WARNINGS_AS_ERRORS}
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  if(WIN32)
    target_compile_definitions(${target} PRIVATE NOMINMAX WIN32_LEAN_AND_MEAN)
  endif()
  if(MSVC)
    # The sources are UTF-8, and the core computes its tables as it compiles.
    target_compile_options(${target} PRIVATE /utf-8 /bigobj /Zc:__cplusplus /constexpr:steps10000000)
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS _WIN32_WINNT=0x0A00)
  endif()
  if(NOT PROJECT_IS_TOP_LEVEL)
    # The parent project's warnings are for its own code, as they would be with an installed copy.
    set_target_properties(${target} PROPERTIES SYSTEM ON)
    target_include_directories(${target} INTERFACE
      $<BUILD_INTERFACE:${KARTSTEP_PUBLISHED_HEADERS}/kartstep> $<BUILD_INTERFACE:${KARTSTEP_PUBLISHED_HEADERS}>)
  elseif(NOT MSVC)
    # Designated initialisers leave fields at their defaults on purpose.
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wno-missing-field-initializers)
    # Clang blames callers of std::stable_sort for a deprecated function inside libstdc++ 12.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
    if(CMAKE_SIZEOF_VOID_P EQUAL 4)
      # There, every index that is wider than a pointer would draw it.
      target_compile_options(${target} PRIVATE -Wno-conversion)
    endif()
  endif()
  if(PROJECT_IS_TOP_LEVEL AND CMAKE_UNITY_BUILD AND NOT MSVC)
    # Joined files would draw these warnings about one another's private names.
    target_compile_options(${target} PRIVATE -Wno-shadow
      $<$<CXX_COMPILER_ID:GNU>:-Wshadow=local -Wno-subobject-linkage>)
  endif()
  kartstep_instrument(${target})
endfunction()

# Sanitizers and the fuzzer's coverage.
function(kartstep_instrument target)
  if(KARTSTEP_SANITIZE)
    target_compile_definitions(${target} PRIVATE _GLIBCXX_ASSERTIONS)
    target_compile_options(${target} PRIVATE -fsanitize=${KARTSTEP_SANITIZERS} -fno-sanitize-recover=all)
    target_link_options(${target} PRIVATE -fsanitize=${KARTSTEP_SANITIZERS})
  endif()
  if(KARTSTEP_FUZZ)
    target_compile_definitions(${target} PRIVATE FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
    target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
  endif()
endfunction()

# kartstep_library(NAME [CORE] [SOURCES pattern...] [EXCEPT file...] [PUBLIC target...] [PRIVATE target...])
# Defines kartstep::NAME, by default from every .cpp file in this folder.
# A CORE library is built without exceptions or floating-point registers.
function(kartstep_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "CORE" "" "SOURCES;EXCEPT;PUBLIC;PRIVATE")
  if(NOT arg_SOURCES)
    set(arg_SOURCES *.cpp)
  endif()
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${arg_SOURCES})
  list(REMOVE_ITEM sources "" ${arg_EXCEPT})
  set(target kartstep_${name})
  add_library(${target} STATIC ${sources})
  add_library(kartstep::${name} ALIAS ${target})
  kartstep_configure(${target})
  # Each may end up inside a shared library, which chooses for itself what to export.
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_link_libraries(${target} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  if(arg_CORE)
    kartstep_core_options(${target})
    # These get the vector registers back: see shared/math/lanes.hpp.
    list(FILTER sources INCLUDE REGEX "_lanes\\.cpp$")
    if(sources AND NOT EMSCRIPTEN)
      set_source_files_properties(${sources} PROPERTIES COMPILE_DEFINITIONS KARTSTEP_VECTOR_UNIT)
    endif()
    if(KARTSTEP_SANITIZE AND NOT MSVC)
      # Whole races are too slow to test unoptimised.
      target_compile_options(${target} PRIVATE -O1)
    elseif(EMSCRIPTEN)
      # All else is built for size.
      target_compile_options(${target} PRIVATE -O2)
    endif()
  endif()
endfunction()

# kartstep_studio_part(PART STAND_IN)
# Puts the studio's folder PART into kartstep::PART, in place of the source STAND_IN. Otherwise that stays an
# object of its own, so that a studio can displace it in an installed library.
function(kartstep_studio_part part stand_in)
  set(studio kartstep_studio_${part})
  set_source_files_properties(${stand_in} TARGET_DIRECTORY kartstep_${part} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  if(KARTSTEP_STUDIO)
    kartstep_studio_objects(${part} ${KARTSTEP_PUBLISHED_HEADERS}/kartstep ${KARTSTEP_PUBLISHED_HEADERS})
  endif()
  if(TARGET ${studio})
    kartstep_instrument(${studio})
    set_source_files_properties(${stand_in} TARGET_DIRECTORY kartstep_${part} PROPERTIES HEADER_FILE_ONLY ON)
    target_link_libraries(kartstep_${part} PRIVATE $<BUILD_INTERFACE:${studio}>)
  endif()
endfunction()

# kartstep_embed(OUTPUT FILE...): writes `{"NAME", "TEXT"}` for each text file, with commas between, for C++ to include.
function(kartstep_embed output)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(pairs "")
  set(comma "")
  foreach(path IN LISTS ARGN)
    cmake_path(GET path FILENAME name)
    file(READ ${path} text)
    string(APPEND pairs "${comma}{\"${name}\", R\"embedded(${text})embedded\"}\n")
    set(comma ",")
  endforeach()
  file(CONFIGURE OUTPUT ${output} CONTENT "@pairs@" @ONLY)
endfunction()
