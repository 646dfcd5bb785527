#!/usr/bin/env bash
# Usage: check.sh ARCHIVE [STEP...]
# Uses the SDK as a studio would, under Wine, from a temporary folder. `scripts/sdk check` runs it.
set -euo pipefail
archive=$(realpath "${1:?give the archive}")
here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
# shellcheck source=scripts/common.sh
source "$here/../../scripts/common.sh"
# shellcheck source=scripts/wine.sh
source scripts/wine.sh
steps=("${@:2}")
((${#steps[@]} > 0)) || steps=(needs headers corpus import commands library_paths threads refusals online)

need unzip clang-19 g++-mingw-w64-x86-64-posix
native=${KARTSTEP_COMMAND:-$root/build/bin/kartstep}
data=$root/tests/data
work=$(mktemp -d)
trap 'stop_wine; rm -rf "$work"' EXIT
unset KARTSTEP_TOKEN
start_wine
unzip -q "$archive" -d "$work"
sdk=$work/$(basename "$archive" .zip)
folder='трасса 🏁'

for source in "$sdk/examples/racer.c" "$here/replays.c"; do
  program=$(basename "$source" .c)
  flags=(-std=c99 -Wall -Wextra -Werror "$source" "-I$sdk/include" -lkartstep)
  # shellcheck disable=SC2016
  cc "${flags[@]}" "-L$sdk/linux" -Wl,-rpath,'$ORIGIN' -o "$sdk/linux/$program"
  x86_64-w64-mingw32-gcc-posix "${flags[@]}" "-L$sdk/windows" -o "$sdk/windows/$program.exe"
done

fail() { say "$@"; exit 1; }
exe() { on_windows "$sdk/windows/kartstep.exe" "$@"; }
linux() { timeout 600 "$native" "$@"; }

# alike COMMAND...: with `$kartstep` as either command, it prints and writes the same bytes, in linux/ and exe/.
alike() {
  local kartstep
  for kartstep in linux exe; do
    mkdir -p "$kartstep/$folder"
    (cd "$kartstep" && "$@" >output)
  done
  diff --recursive linux exe || fail "Windows and Linux differ in $1"
}

# says STATUS PATTERN COMMAND...: it exits with that status, and prints a match.
says() {
  local status=0
  "${@:3}" >log 2>&1 || status=$?
  if ((status != $1)) || ! grep -q -E -e "$2" log; then
    fail "${*:3} gave status $status and not $1, or did not say '$2': $(<log)"
  fi
}

# needs_only FILE PATTERN
needs_only() {
  x86_64-w64-mingw32-objdump -p "$sdk/$1" | awk '/DLL Name:|NEEDED/ { print $NF }' >needed
  [[ -s needed ]] || fail "the needs of $1 could not be read"
  ! grep -v -i -x -E -e "$2" needed || fail "$1 needs those"
}

check_needs() {
  local system='(advapi32|bcrypt|kernel32|msvcrt|mswsock|ws2_32)\.dll'
  needs_only windows/kartstep.dll "$system"
  needs_only windows/libcsv.dll "$system"
  needs_only windows/kartstep.exe "$system|libcsv\.dll"
  needs_only linux/libkartstep.so '(libc|libm|libstdc\+\+|libgcc_s|ld-linux-x86-64)\.so\.[0-9]+'

  cc -E -P "$sdk/include/kartstep.h" | grep -o 'kartstep_[a-z0-9_]*(' | tr -d '(' | sort -u >declared
  tail -n +3 "$sdk/windows/kartstep.def" | sort | diff declared - || fail "kartstep.def and the header differ"
  nm --dynamic --defined-only --format=just-symbols "$sdk/linux/libkartstep.so" | sed 's/@.*//' | sort |
    diff declared - || fail "libkartstep.so and the header differ"
}

check_headers() {
  local target
  for target in linux-gnu w64-mingw32 pc-windows-msvc; do
    clang-19 "--target=x86_64-$target" -ffreestanding -fsyntax-only -Wall -Wextra -Werror -x c \
      -Xclang -fdump-record-layouts-complete "$sdk/include/kartstep.h" |
      sed -n '/^ *0 | struct kartstep_/,/sizeof/p' >"$target"
  done
  grep -q 'struct kartstep_kart$' linux-gnu || fail "no layouts were read"
  diff --from-file=linux-gnu w64-mingw32 pc-windows-msvc || fail "the layouts differ"

  # The supported C++ headers may follow windows.h.
  {
    printf '#include <%s>\n' algorithm windows.h
    grep "^| \`client\` |" "$root/docs/packaging.md" | grep -o '[a-z_/]*\.hpp' | sed 's|.*|#include <kartstep/&>|'
  } >game.cpp
  x86_64-w64-mingw32-g++-posix -std=c++20 -fsyntax-only -UNOMINMAX "-I$root/build-windows/include" game.cpp
}

check_corpus() {
  local corpus replays
  for corpus in "$data"/corpus/physics-*; do
    mapfile -t replays < <(sed -n "s|^\([a-z0-9-]*\): .*|$corpus/\1.ksr|p" "$corpus/results.txt")
    sed -n 's/^  state //p' "$corpus/results.txt" >expected
    [[ -s expected ]] || fail "$corpus has no hashes"
    on_windows "$sdk/windows/replays.exe" "${replays[@]}" | tr -d '\r' | diff expected - || fail "kartstep.dll differs"
    "$sdk/linux/replays" "${replays[@]}" | diff expected - || fail "libkartstep.so differs"
    exe verify --json "${replays[@]}" | jq -r .final_hash | diff expected - || fail "kartstep.exe differs"
  done
}

bake_all() {
  local source
  cp "$sdk"/examples/tracks/* "$data"/exported/*.{glb,obj,toml} "$folder"
  # With the file beside it that is found by its name.
  cp "$folder/gltfpack.glb" "$folder/café.glb"
  cp "$folder/gltfpack.track.toml" "$folder/café.track.toml"
  for source in café.glb blender.glb blender-groups.obj orchard.{gltf,obj} quarry.toml ridge.toml; do
    "$kartstep" track import "$folder/$source" --out "$folder/$source.kstrack" --json 2>/dev/null
  done
  # libcsv reads it.
  printf '%s\r\n' x,y 0,0 200,0 300,100 200,200 0,200 -100,100 >"$folder/line.csv"
  "$kartstep" track import "$folder/line.csv" --out "$folder/line.kstrack" --json 2>/dev/null
}

check_import() { alike bake_all; }

use_commands() {
  local replay=$folder/café.ksr batch=(batch --laps 1 --karts 2 --json)
  "$kartstep" track import "$sdk/examples/tracks/orchard.gltf" --out "$folder/café.kstrack" >/dev/null 2>&1
  # The second replaces the first.
  "$kartstep" race --laps 1 --karts 1 --out "$replay" --json
  "$kartstep" race --track "$folder/café.kstrack" --laps 1 --karts 4 --game party --out "$replay" --json
  "$kartstep" verify "$replay" --ledger "$folder/ledger" --json
  "$kartstep" verify "$replay" --ledger "$folder/ledger"
  "$kartstep" replay info "$replay"
  "$kartstep" replay export "$replay" --kart 0
  "$kartstep" track plot meadow --out "$folder/map.svg"
  "$kartstep" vehicle show kart/medium
  "$kartstep" game show party
  # The second goes on from the first's journal, whose last line was cut short.
  "$kartstep" "${batch[@]}" --races 2 --journal "$folder/journal" >/dev/null
  truncate --size=-9 "$folder/journal"
  "$kartstep" "${batch[@]}" --races 3 --journal "$folder/journal" --replays "$folder/résultats" 2>&1 | grep -v summary
  # It names the build.
  rm "$folder/journal"
}

check_commands() {
  alike use_commands
  says 0 '3 of 3 replays' exe verify "exe/$folder/résultats"
  says 0 '3 of 3 replays' exe verify "exe\\$folder\\résultats\\*.ksr"
  says 0 . exe batch --races 2 --laps 1 --karts 1
  ! grep warning log || fail "the batch had no journal"
  [[ -z $(find "$WINEPREFIX/drive_c/users" -name 'batch-*.journal') ]] || fail "the batch left its journal"
  says 0 '^[0-9a-f]{64}$' exe keygen --key clé --token-key jeton
  [[ $(linux keygen --show clé) == "$(<log)" ]] || fail "Linux reads another key"
  says 0 . exe token --key clé --token-key jeton
}

use_library() {
  linux track import "$sdk/examples/tracks/orchard.gltf" --out "$folder/café.kstrack" >/dev/null 2>&1
  if [[ $kartstep == exe ]]; then on_windows "$sdk/windows/replays.exe" | tr -d '\r'; else "$sdk/linux/replays"; fi
  "$kartstep" replay export "$folder/café.ksr" --every 30
  # It has the date.
  rm "$folder/café.ksr"
}

check_library_paths() { alike use_library; }

check_threads() {
  x86_64-w64-mingw32-gcc-posix -std=c99 -Wall -Wextra -Werror "$here/threads.c" "-I$sdk/include" "-L$sdk/windows" \
    -lkartstep -o "$sdk/windows/threads.exe"
  linux race --laps 1 --karts 1 --out race.ksr >/dev/null
  # Wine then spoils freed memory, and reports its misuse.
  WINEDEBUG=-all,err+heap,warn+heap says 0 'threads passed' on_windows "$sdk/windows/threads.exe" race.ksr
  ! grep --max-count=3 :heap: log || fail "the heap was misused"
}

check_refusals() {
  says 2 'serve: .* only on Linux' exe serve --listen 127.0.0.1:0
  says 2 '--nats: .* only on Linux' exe batch --races 1 --nats 127.0.0.1
  says 2 'néant.ksr: cannot be read' exe replay info néant.ksr
  says 2 'its folder does not exist' exe race --out néant/a.ksr
  echo notes >é.ksr
  says 2 'é.ksr: exists and is not a replay' exe race --out é.ksr
  says 2 'exists already' exe keygen --key é.ksr
  [[ $(<é.ksr) == notes && -z $(find . -name '*.tmp') ]] || fail "a refused write left its mark"
}

check_online() {
  local listening port carried lost
  exec 3< <(exec timeout 150 "$native" serve --listen 127.0.0.1:0 --races 1 --laps 1 --karts 4 --replays replays \
    --json 2>server.log)
  server=$!
  trap 'kill "$server" 2>/dev/null || true' EXIT
  read -r listening <&3 || fail "the server did not start: $(<server.log)"
  [[ $listening =~ 127\.0\.0\.1:([0-9]+) ]]
  exec 4< <(exec python3 "$here/lossy_relay.py" "${BASH_REMATCH[1]}" 100 5)
  read -r port <&4
  says 0 '^Finished in place' on_windows "$sdk/windows/racer.exe" "127.0.0.1:$port"
  read -r carried lost <&4
  ((lost > 0)) || fail "the relay lost nothing"
  say "$(grep '^Finished' log | tr -d '\r'), with $lost of $((carried + lost)) datagrams lost"
  cat <&3 >results
  ! grep -i desync server.log || fail "the client fell out of step"
  says 0 reproduced exe verify replays
}

failed=()
for step in "${steps[@]}"; do
  start=$SECONDS
  mkdir "$work/$step"
  # Not tested by `if` or `||`, which would switch off `set -e` inside.
  set +e
  (set -e; cd "$work/$step"; "check_$step")
  status=$?
  set -e
  if ((status == 0)); then say "$step passed in $((SECONDS - start)) s"; else failed+=("$step"); fi
done
((${#failed[@]} == 0)) || fail "failed: ${failed[*]}"
