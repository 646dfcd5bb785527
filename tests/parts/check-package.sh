#!/usr/bin/env bash
# Usage: check-package.sh --build FOLDER [STEP...]
# Uses Kartstep as others would, from a temporary folder. FOLDER is a finished build. See docs/packaging.md.
set -euo pipefail
here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
root=$(readlink -f "$here/../..")
all_steps=(bot subproject install studio components deb fetch studio_source pip)
jobs=${KARTSTEP_JOBS:-$(getconf _NPROCESSORS_ONLN)}

say() { printf 'check-package: %s\n' "$*" >&2; }
die() { say "$@"; exit 2; }
fail() { say "$@"; exit 1; }

[[ ${1:-} == --build && $# -ge 2 ]] || die "usage: $0 --build FOLDER [STEP...]; the steps are: ${all_steps[*]}"
[[ -f $2/CMakeCache.txt ]] || die "$2 is not a build folder"
build=$(readlink -f "$2")
steps=("${@:3}")
((${#steps[@]} > 0)) || steps=("${all_steps[@]}")
for step in "${steps[@]}"; do
  [[ " ${all_steps[*]} " == *" $step "* ]] || die "there is no step '$step'; there are: ${all_steps[*]}"
done

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset DESTDIR CMAKE_BUILD_TYPE KARTSTEP_TOKEN PYTHONPATH

cached() { sed -n "s/^$1:[A-Z]*=//p" "${2:-$build}/CMakeCache.txt"; }
export CMAKE_GENERATOR CXX
CMAKE_GENERATOR=$(cached CMAKE_GENERATOR)
CXX=$(cached CMAKE_CXX_COMPILER)
if command -v ccache >/dev/null; then
  # With paths relative to the temporary folder, a second run compiles nothing.
  export CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$work CCACHE_NOHASHDIR=1
fi

# without PACKAGE...: options under which it is an error to need one.
without() { printf -- '-DCMAKE_DISABLE_FIND_PACKAGE_%s=ON\n' "$@"; }
mapfile -t client_alone < <(without Boost CLI11 OpenGL OpenSSL PkgConfig SDL2 nlohmann_json pugixml TinyGLTF \
  tinyobjloader tomlplusplus)
mapfile -t c_alone < <(without FlatBuffers fmt Threads)

# quietly COMMAND...: shows its output only if it fails.
quietly() { "$@" >log 2>&1 || { cat log >&2 && fail "failed: $*"; }; }

# make_project SOURCE FOLDER [OPTION...]
make_project() {
  quietly cmake -S "$1" -B "$2" "${@:3}"
  quietly cmake --build "$2" --parallel "$jobs"
}

# finishes COMMAND...: an example says that it has finished a race.
finishes() {
  quietly timeout 120 "$@"
  grep -i -m1 'finished\|place' log || fail "$* told of no finish"
}

# install_and_move PREFIX: nothing may depend on where it was installed, or on the checkout.
install_and_move() {
  local component
  # One by one, which leaves the install_manifest.txt of a real installation alone.
  for component in Runtime Development Play; do
    quietly cmake --install "$build" --prefix "$PWD/first" --component "Kartstep_$component"
  done
  mv first "$1"
  ! grep -r -F -w -e "$root" -e "$build" -e "$PWD/first" --include='*.cmake' --include='*.pc' "$1" ||
    fail "installed files name a path of this machine"
}

# race_in_c PREFIX: builds the C example by pkg-config and by find_package, and runs both.
race_in_c() {
  local examples=$1/share/kartstep/examples flags
  local -x PKG_CONFIG_LIBDIR
  PKG_CONFIG_LIBDIR=$(dirname "$(find "$1" -name kartstep.pc)")
  # Without -r, because pkg-config escapes spaces.
  # shellcheck disable=SC2162
  read -a flags < <(pkg-config --cflags --libs kartstep)
  quietly "${CC:-cc}" -std=c99 -Wall -Wextra -Wpedantic -Werror "$examples/racer.c" "${flags[@]}" -o racer
  finishes env LD_LIBRARY_PATH="$PKG_CONFIG_LIBDIR/.." ./racer

  make_project "$here/c_user" c_user -DCMAKE_PREFIX_PATH="$1" -DEXAMPLES="$examples" \
    "${client_alone[@]}" "${c_alone[@]}"
  [[ $(cached Kartstep_DIR c_user) == "$1"/* ]] || fail "find_package took another copy of Kartstep"
  finishes c_user/racer
}

# A git repository of the checkout as it stands, uncommitted changes included; prints its URL.
repository_url() {
  local git=(git -C "$root" --git-dir="$PWD/kartstep.git" --work-tree="$root")
  git init --quiet --bare --initial-branch=main kartstep.git
  "${git[@]}" add --all
  "${git[@]}" -c user.name=Kartstep -c user.email=kartstep@example.org -c commit.gpgSign=false \
    commit --quiet --no-verify --message=Snapshot
  echo "file://$PWD/kartstep.git"
}

check_bot() {
  local listening
  finishes "$build/bin/example_bot"
  # A strict room goes as fast as its player.
  exec 3< <(exec timeout 60 "$build/bin/kartstep" serve --listen 127.0.0.1:0 --strict --players 1 --races 1 \
    --laps 1 --karts 2 --bot novice --json 2>server.log)
  server=$!
  trap 'kill "$server" 2>/dev/null || true' EXIT
  read -r listening <&3 || fail "the server did not start: $(<server.log)"
  finishes "$build/bin/example_bot" "$(grep -o '127.0.0.1:[0-9]*' <<<"$listening" | head -1)"
}

check_subproject() {
  quietly env -u CFLAGS -u CXXFLAGS cmake -S "$here/parent" -B parent -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
    "-DCMAKE_PREFIX_PATH=$(cached CMAKE_PREFIX_PATH)" "${client_alone[@]}"
  [[ -z $(cached CMAKE_BUILD_TYPE parent) ]] || fail "the parent was given a build type"
  [[ ! -e parent/CPackConfig.cmake ]] || fail "the parent was given a package"
  ctest --test-dir parent --show-only | grep -q '^Total Tests: 0$' || fail "the parent was given tests"
  quietly cmake --install parent --prefix "$PWD/prefix"
  [[ ! -e prefix ]] || fail "the parent was given install rules"
  ! grep -e ' -W' parent/compile_commands.json || fail "the parent's build was given warnings"
  grep '"command".*/game\.c' parent/compile_commands.json | sed 's| -I[^ ]*/game | |' >commands
  ! grep -E -e ' -(I|D|f|specs)' commands || fail "the parent's own files were given flags"
  # The game's file, and one of ours that must not get the game's header.
  jq -r '.[] | select(.file | test("/(game|driveline).cpp$")) | .command + " -fsyntax-only"' \
    parent/compile_commands.json >commands
  [[ $(wc -l <commands) == 2 ]] || fail "the parent's build lacks a file"
  quietly bash -e commands
}

check_install() {
  install_and_move "$PWD/moved here"
  quietly "moved here/bin/kartstep" race --laps 1
  if [[ $(cached KARTSTEP_BUILD_PLAY) == ON ]]; then quietly "moved here/bin/kartstep-play" --version; fi
  race_in_c "$PWD/moved here"
  quietly "$CXX" -std=c++20 -fsyntax-only -I"$here/game" -isystem "moved here/include/kartstep" \
    -isystem "moved here/include" -x c++ "$here/game/game.cpp.in"
  ! cmake -S "$here/cpp_user" -B cpp_user -DCOMPONENT=host \
    -DCMAKE_PREFIX_PATH="$PWD/moved here" "$(without OpenSSL)" >log 2>&1 || fail "host was found without OpenSSL"
  tr -s '\n ' ' ' <log | grep -q "'host' needs .*: OpenSSL" || fail "the missing library was not named: $(<log)"
}

# says STATUS PATTERN COMMAND...: it exits with that status, and prints a match.
says() {
  local status=0
  timeout 120 "${@:3}" >log 2>&1 || status=$?
  if ((status != $1)) || ! grep -q -E -e "$2" log; then
    fail "${*:3} gave status $status and not $1, or did not say '$2': $(<log)"
  fi
}

# plant EDIT PATTERN: the checking mode says that of the example, once sed has made the edit.
plant() {
  sed "$1" "$root/examples/ball/rules/ball.cpp" >ball/rules/ball.cpp
  quietly cmake --build built --target kartstep
  says 1 "$2" built/bin/kartstep race --game ball --track bowl --check-rollback
}

check_studio() {
  local stock="moved here/bin/kartstep" own=built/bin/kartstep listening address first
  local game=(--game ball --track bowl --karts 4) lacks="lacks the rules 'example.ball' version 1"
  install_and_move "$PWD/moved here"
  cp -r "moved here/share/kartstep/examples/ball" ball
  make_project ball built -DCMAKE_PREFIX_PATH="$PWD/moved here" -DCMAKE_BUILD_TYPE=None \
    "$(without FlatBuffers)" "$(without CLI11)" "$(without Boost)"

  says 0 'ticks came out the same' "$own" race "${game[@]}" --check-rollback --out offline.ksr
  # Only the kick-off after a goal stuns a kart once play has begun.
  "$own" replay export offline.ksr --kart 0 --json | jq -e -s 'any(.time_s > 2 and .stunned)' >/dev/null ||
    fail "the bots scored no goal"
  says 2 'such as bowl' "$own" race --game ball
  says 0 . "$own" netsim "${game[@]}" --time-limit 20

  exec 3< <(exec timeout 120 "$own" serve --listen 127.0.0.1:0 --strict --players 2 --races 1 "${game[@]}" \
    --time-limit 30 --replays replays --json 2>server.log)
  server=$!
  trap 'kill "$server" 2>/dev/null || true' EXIT
  read -r listening <&3 || fail "the server did not start: $(<server.log)"
  address=$(grep -o '127.0.0.1:[0-9]*' <<<"$listening" | head -1)
  # `join` fails if it is ever out of step.
  says 1 "$lacks.*missing_rules" "$stock" join "$address"
  timeout 120 "$own" join "$address" >first.log 2>&1 &
  first=$!
  says 0 'Drove kart' "$own" join "$address"
  wait "$first" || fail "the studio's client failed: $(<first.log)"
  cat <&3 >results
  grep -q '^full time in ' server.log || fail "the observer was not called: $(<server.log)"

  says 0 "witnessed|reproduced" "$own" verify replays/*.ksr
  says 1 "unsupported.*$lacks" "$stock" verify replays/*.ksr

  quietly "${CC:-cc}" "$here/verify.c" -I"moved here/include" -Lbuilt/lib -lkartstep -o verify
  LD_LIBRARY_PATH=built/lib says 0 'give the stored result' ./verify offline.ksr
  LD_LIBRARY_PATH=$(dirname "$(find "moved here" -name libkartstep.so)") says 1 "$lacks" ./verify offline.ksr

  # A journal names the edition.
  quietly "$own" batch --races 1 --laps 1 --karts 1 --journal own.journal
  quietly "$stock" batch --races 1 --laps 1 --karts 1 --journal stock.journal
  [[ $(grep -h '^build ' ./*.journal | sort -u | wc -l) == 2 ]] || fail "the edition leaves out the studio's games"

  plant '/visit.*"kicker"/d' 'tick [0-9]+: a member .* is left out of describe'
  plant 's/^ *ball.position = move.position;/& static int n; ball.climb += Fixed::from_raw(++n);/' \
    'tick [0-9]+: rules.climb is not deterministic'
}

# The other route: Kartstep's own build, given the example's folder. Unoptimised and joined, only to save time.
check_studio_source() {
  quietly cmake -S "$root" -B built -DKARTSTEP_STUDIO="$root/examples/ball" -DKARTSTEP_BUILD_TESTS=OFF \
    -DCMAKE_BUILD_TYPE=None -DCMAKE_UNITY_BUILD=ON "-DCMAKE_PREFIX_PATH=$(cached CMAKE_PREFIX_PATH)"
  quietly cmake --build built --parallel "$jobs" --target kartstep
  says 0 'ticks came out the same' built/bin/kartstep race --game ball --track bowl --time-limit 5 --check-rollback
}

# Every header that the manual supports compiles, with the libraries of its component alone.
check_components() {
  local component headers options
  install_and_move "$PWD/prefix"
  for component in client import server host netsim; do
    headers=$(grep "^| \`$component\` |" "$root/docs/packaging.md" | grep -o '[a-z_/]*\.hpp' | paste -s -d ';')
    options=("${client_alone[@]}")
    if [[ $component == import || $component == host ]]; then options=(); fi
    make_project "$here/cpp_user" "$component" -DCMAKE_PREFIX_PATH="$PWD/prefix" -DCOMPONENT="$component" \
      -DHEADERS="$headers" "$(without FlatBuffers)" "${options[@]}"
    quietly "$component/user"
  done
  make_project prefix/share/kartstep/examples/bot bot -DCMAKE_PREFIX_PATH="$PWD/prefix" "${client_alone[@]}"
  finishes bot/bot
}

check_deb() {
  local deb file
  quietly cpack --config "$build/CPackConfig.cmake" -G DEB -B "$PWD/packages"
  for deb in packages/*.deb; do dpkg-deb --extract "$deb" unpacked; done
  dpkg-deb --control packages/kartstep_*.deb control
  grep '^Depends:.*libsodium' control/control || fail "the package does not depend on libsodium"
  ! grep -i '^Depends:.*\(-dev\|sdl\|libgl\)' control/control || fail "a server would get more than it needs"
  grep -q ldconfig control/triggers || fail "the package does not run ldconfig"
  for file in unpacked/usr/bin/* $(find unpacked -type f -name 'libkartstep.so*'); do
    [[ $(file "$file") == *", stripped"* ]] || fail "$file is not stripped"
    [[ $(ldd "$file") != *"not found"* ]] || fail "$file does not find its libraries"
  done
  quietly timeout 300 unpacked/usr/bin/kartstep demo
  tail -1 log
  race_in_c "$PWD/unpacked/usr"
}

check_fetch() {
  cp -r "$root/client/examples/bot" project
  # A unity build only to save time.
  quietly cmake -S project -B built -DKARTSTEP_GIT_URL="$(repository_url)" -DCMAKE_UNITY_BUILD=ON \
    "${client_alone[@]}"
  quietly cmake --build built --parallel "$jobs" --target bot
  finishes built/bot
}

check_pip() {
  local python=${KARTSTEP_PYTHON:-python3}
  "$python" -c 'import gymnasium, nanobind, scikit_build_core' ||
    fail "set KARTSTEP_PYTHON to a Python that has gymnasium, nanobind and scikit-build-core"
  quietly "$python" -m venv --system-site-packages venv
  quietly env CMAKE_BUILD_PARALLEL_LEVEL="$jobs" venv/bin/python -m pip install --no-index \
    --no-cache-dir --no-build-isolation "git+$(repository_url)"
  venv/bin/python - <<'PYTHON'
import importlib.metadata, sys
import gymnasium, kartstep

assert kartstep.__file__.startswith(sys.prefix), kartstep.__file__
strays = [file for file in importlib.metadata.files("kartstep") if not file.parts[0].startswith("kartstep")]
assert not strays, strays
environment = gymnasium.make("Kartstep-v0")
environment.reset(seed=1)
for _ in range(100):
    environment.step(environment.action_space.sample())
print("stepped", environment.spec.id)
PYTHON
}

failed=()
for step in "${steps[@]}"; do
  start=$SECONDS
  mkdir -p "$work/$step"
  # Not tested by `if` or `||`, which would switch off `set -e` inside.
  set +e
  (set -e; cd "$work/$step"; "check_$step")
  status=$?
  set -e
  if ((status == 0)); then say "$step passed in $((SECONDS - start)) s"; else failed+=("$step"); fi
done
((${#failed[@]} == 0)) || fail "failed: ${failed[*]}"
