# kartstep::schema compiles each NAME.fbs here into a header, included as "NAME_generated.h".
file(GLOB schemas CONFIGURE_DEPENDS *.fbs)
set(output ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${output})

set(headers)
foreach(schema IN LISTS schemas)
  cmake_path(GET schema STEM name)
  add_custom_command(
    OUTPUT ${output}/${name}_generated.h
    COMMAND flatbuffers::flatc --cpp --cpp-std c++17 --scoped-enums -o ${output} ${schema}
    DEPENDS ${schema}
    VERBATIM)
  list(APPEND headers ${output}/${name}_generated.h)
endforeach()

add_library(kartstep_schema INTERFACE ${headers})
add_library(kartstep::schema ALIAS kartstep_schema)
target_include_directories(kartstep_schema SYSTEM INTERFACE $<BUILD_INTERFACE:${output}>)
target_link_libraries(kartstep_schema INTERFACE $<BUILD_INTERFACE:flatbuffers::flatbuffers>)
