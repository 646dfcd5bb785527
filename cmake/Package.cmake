# What `cpack` gives: kartstep, and kartstep-play if the game is built, so that a server needs no graphics.
set(KARTSTEP_PACKAGE_MAINTAINER "Kartstep project <kartstep@example.org>" CACHE STRING
  "The Debian package's maintainer, as NAME <ADDRESS>")

set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_NAME kartstep)
set(CPACK_PACKAGE_VENDOR "Kartstep project")
set(CPACK_PACKAGE_CONTACT "${KARTSTEP_PACKAGE_MAINTAINER}")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "^${PROJECT_SOURCE_DIR}/(\\.git|\\.cache|build|build-[^/]*|dist)(/|$)")

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(CPACK_COMPONENT_KARTSTEP_RUNTIME_GROUP main)
set(CPACK_COMPONENT_KARTSTEP_DEVELOPMENT_GROUP main)
set(CPACK_DEBIAN_MAIN_PACKAGE_NAME kartstep)
set(CPACK_DEBIAN_MAIN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_MAIN_DESCRIPTION
  "The kartstep command, the C library for game engines, and the C++ libraries\nwith their headers, schemas, manual and examples.")
# So that a package of a game that links libkartstep.so learns to depend on this one.
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# CPack's own scripts run ldconfig only for a library directly in /usr/lib.
set(CPACK_DEBIAN_MAIN_PACKAGE_CONTROL_EXTRA ${PROJECT_SOURCE_DIR}/cmake/package/triggers)
# Only C++ programs need these: the first for a client, the rest for the importers, the host and the command.
set(CPACK_DEBIAN_MAIN_PACKAGE_RECOMMENDS "libfmt-dev, libsodium-dev, libzstd-dev, pkg-config")
string(JOIN ", " CPACK_DEBIAN_MAIN_PACKAGE_SUGGESTS
  libcsv-dev libnats-dev libpugixml-dev libsqlite3-dev libssl-dev libtinygltf-dev libtinyobjloader-dev
  nlohmann-json3-dev prometheus-cpp-dev
  # The broker of a fleet. Its client library is among the dependencies that dpkg-shlibdeps finds.
  nats-server)

set(CPACK_COMPONENT_KARTSTEP_PLAY_GROUP play)
set(CPACK_DEBIAN_PLAY_PACKAGE_NAME kartstep-play)
set(CPACK_DEBIAN_PLAY_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PLAY_DESCRIPTION "A desktop game that races online, against bots or against a replay.")
# The game loads OpenGL and its font as it runs, where dpkg-shlibdeps does not see them.
set(CPACK_DEBIAN_PLAY_PACKAGE_DEPENDS "kartstep (= ${PROJECT_VERSION}), libgl1")
set(CPACK_DEBIAN_PLAY_PACKAGE_RECOMMENDS fonts-dejavu-core)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${PROJECT_BINARY_DIR}/lib)

include(CPack)
