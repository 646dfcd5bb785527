# Links every object of one installed component, to show that it finds all that it needs.
cmake_minimum_required(VERSION 3.25)
project(CppUser LANGUAGES CXX)

find_package(Kartstep 0.1 REQUIRED COMPONENTS ${COMPONENT})

list(TRANSFORM HEADERS REPLACE ".+" "#include \"\\0\"\n")
string(JOIN "" includes ${HEADERS})
file(CONFIGURE OUTPUT user.cpp CONTENT "${includes}int main() {}\n")
add_executable(user ${PROJECT_BINARY_DIR}/user.cpp)
target_link_libraries(user PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,kartstep::${COMPONENT}>)
