# The C API as an ES module and its WebAssembly, which the TypeScript in this folder wraps.
add_executable(kartstep_web $<TARGET_OBJECTS:kartstep_c>)
target_link_libraries(kartstep_web PRIVATE kartstep::c)
set_target_properties(kartstep_web PROPERTIES
  LINKER_LANGUAGE CXX OUTPUT_NAME kartstep SUFFIX .mjs RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

set(exports ${CMAKE_CURRENT_SOURCE_DIR}/src/generated/exports.txt)
set_target_properties(kartstep_web PROPERTIES LINK_DEPENDS ${exports})
target_link_options(kartstep_web PRIVATE
  --no-entry -sMODULARIZE -sEXPORT_ES6 -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB -sWASM_BIGINT -sFILESYSTEM=0
  -sDYNAMIC_EXECUTION=0 -sEXPORTED_FUNCTIONS=@${exports} -sEXPORTED_RUNTIME_METHODS=HEAPU8)

# For a small download: inlined, zstd has a copy of its search for each level. What it writes stays the same.
target_compile_definitions(bundled_libzstd PRIVATE
  ZSTD_NO_INLINE HUF_FORCE_DECOMPRESS_X1 ZSTD_FORCE_DECOMPRESS_SEQUENCES_SHORT)
target_compile_options(bundled_libzstd PRIVATE -Oz)
