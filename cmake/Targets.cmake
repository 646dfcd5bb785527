# Language level, include roots, warnings and sanitizers for every target of the project.
function(kartstep_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  # Before any folders that a parent project has given all its targets.
  target_include_directories(${target} BEFORE PRIVATE ${PROJECT_SOURCE_DIR}/shared ${PROJECT_SOURCE_DIR})
  set_target_properties(${target} PROPERTIES
    CXX_EXTENSIONS OFF
    COMPILE_WARNING_AS_ERROR ${KARTSTEP_WARNINGS_AS_ERRORS}
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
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
  endif()
  if(PROJECT_IS_TOP_LEVEL AND CMAKE_UNITY_BUILD AND NOT MSVC)
    # Joined files would draw these warnings about one another's private names.
    target_compile_options(${target} PRIVATE -Wno-shadow
      $<$<CXX_COMPILER_ID:GNU>:-Wshadow=local -Wno-subobject-linkage>)
  endif()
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
  if(arg_CORE AND NOT MSVC)
    target_compile_options(${target} PRIVATE -fno-exceptions)
    if(KARTSTEP_SANITIZE)
      # Whole races are too slow to test unoptimised.
      target_compile_options(${target} PRIVATE -O1)
    endif()
    # Only GCC turns -mgeneral-regs-only into an error at the offending line. A specs file hides the
    # flag from clang-tidy and clangd, which could not parse the standard library with it.
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|aarch64")
      target_compile_options(${target} PRIVATE -specs=${PROJECT_SOURCE_DIR}/cmake/no-floating-point.specs)
    endif()
  endif()
endfunction()
