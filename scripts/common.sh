# What ./dev and the scripts beside this one share. Sourcing it moves to the root of the checkout.
# shellcheck shell=bash disable=SC2034
root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
sdks=$(realpath -m "${KARTSTEP_SDKS:-$root/build-sdks}")
cd "$root" || exit
version=$(sed -n 's/^project(Kartstep VERSION \([0-9.]*\).*/\1/p' CMakeLists.txt)
export KARTSTEP_JOBS=${KARTSTEP_JOBS:-$(getconf _NPROCESSORS_ONLN)}

build_packages=(
  g++ cmake make ninja-build pkg-config flatbuffers-compiler libflatbuffers-dev libasio-dev libcli11-dev
  libcsv-dev libfmt-dev libsodium-dev libtomlplusplus-dev libutfcpp-dev libxxhash-dev libzstd-dev nlohmann-json3-dev
  libtinygltf-dev libtinyobjloader-dev libboost-dev libboost-test-dev libpugixml-dev
  libsqlite3-dev libssl-dev prometheus-cpp-dev libnats-dev nats-server curl jq openssl python3
)

say() { printf 'dev: %s\n' "$*" >&2; }
die() { say "$@"; exit 2; }
have() { command -v "$1" >/dev/null; }

# as_root COMMAND...
as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# need PACKAGE...: installs those that are missing.
need() {
  if ! have dpkg-query || ! have apt-get; then
    say "this system has no apt, so install its equivalents of these Debian packages yourself: $*"
    return
  fi
  local package missing=() how=
  for package in "$@"; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)); then
    have sudo || die "there is no sudo here; as root, run: apt-get install ${missing[*]}"
    how=' with sudo'
  fi
  say "installing missing packages$how: ${missing[*]}"
  # apt-get gives up if another is running, as one may be in .ci/run.
  local in_turn=(flock /var/lib/apt)
  as_root "${in_turn[@]}" apt-get update -qq >&2 || say "could not refresh the package lists; trying the old ones"
  as_root "${in_turn[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --yes --no-install-recommends -o DPkg::Lock::Timeout=120 "${missing[@]}" >&2 ||
    die "could not install ${missing[*]} (the names are Debian's)"
}

# need_conda NAME PACKAGE...: installs them from conda-forge into $sdks/NAME, unless that has been done.
need_conda() {
  local prefix=$sdks/$1
  [[ $(cat "$prefix/.packages" 2>/dev/null) != "${*:2}" ]] || return 0
  have micromamba || die "${*:2} comes from conda-forge: install micromamba"
  say "installing from conda-forge into $prefix: ${*:2}"
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "${@:2}" >&2 ||
    die "could not install ${*:2}"
  echo "${*:2}" >"$prefix/.packages"
}

# private_apt FOLDER TYPE SUITE ARG...: apt-get in FOLDER, on one suite of this system's mirror of Debian, with
# lists of its own, so that the system does not change. TYPE is deb or deb-src.
private_apt() (
  local state=$1/apt mirror
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' 'Created-By: Packages' | head -1)
  mkdir -p "$state"/{lists,cache/archives}/partial "$state/none" && : >"$state/status" && cd "$1" || exit
  echo "$2 [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] ${mirror:-http://deb.debian.org/debian} $3 main" \
    >"$state/sources.list"
  local own=(-qq -o "Dir::Etc::SourceList=$state/sources.list" -o "Dir::Etc::SourceParts=$state/none"
    -o "Dir::State::Lists=$state/lists" -o "Dir::State::status=$state/status" -o "Dir::Cache=$state/cache"
    -o APT::Sandbox::User=root)
  apt-get "${own[@]}" update >&2 && apt-get "${own[@]}" "${@:4}" >&2
)

# Fills $sdks/sources for KARTSTEP_DEPENDENCY_SOURCES, as cmake/BundledDependencies.cmake describes it.
need_sources() {
  local folder=$sdks/sources package header
  need "${build_packages[@]}" dpkg-dev
  [[ ! -d $folder ]] || return 0
  say "fetching the libraries' sources from Debian into $folder"
  rm -rf "$folder.partial" && mkdir -p "$folder.partial"/{include,debian}
  private_apt "$folder.partial/debian" deb-src bookworm source libsodium libzstd libcsv pugixml ||
    die "could not fetch the sources"
  for package in libsodium libzstd libcsv pugixml; do
    mv "$folder.partial/debian/$package"-*/ "$folder.partial/$package"
  done
  # Linked one by one, so that the system's C library stays out.
  for header in asio asio.hpp boost CLI flatbuffers fmt nlohmann stb tiny_gltf.h tiny_obj_loader.h toml++ \
    utf8cpp xxhash.h; do
    if [[ -e /usr/include/$header ]]; then ln -s "/usr/include/$header" "$folder.partial/include/"; fi
  done
  rm -r "$folder.partial/debian" && mv "$folder.partial" "$folder"
}

# configure_portable PRESET [OPTION...]: one of the presets that build their libraries from those sources.
configure_portable() {
  need_sources
  local options=("-DKARTSTEP_DEPENDENCY_SOURCES=$sdks/sources"
    "-DKARTSTEP_WARNINGS_AS_ERRORS=${KARTSTEP_WARNINGS_AS_ERRORS:-OFF}")
  options+=("-DKARTSTEP_OWN_CONTENT_ONLY=${KARTSTEP_OWN_CONTENT_ONLY:-OFF}")
  if have ccache; then options+=(-DCMAKE_{C,CXX}_COMPILER_LAUNCHER=ccache); fi
  cmake --preset "$1" --log-level=WARNING "${options[@]}" "${@:2}" >&2
}

# compile FOLDER [TARGET...]
compile() { ninja -C "$1" -j "$KARTSTEP_JOBS" "${@:2}" >&2; }

# run_checks CHECK...: runs them all, and names those that fail.
run_checks() {
  local check start failed=()
  for check in "$@"; do
    start=$SECONDS
    # A check may have arguments.
    $check || failed+=("$check")
    say "$check took $((SECONDS - start)) s"
  done
  ((${#failed[@]} == 0)) || { say "failed: ${failed[*]}" && false; }
}
