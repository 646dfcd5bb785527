# Runs Windows programs under Wine, in a prefix of our own. Source common.sh first.
# shellcheck shell=bash disable=SC2154

# Makes the prefix if there is none, and keeps Wine's server up until `stop_wine`, so that programs start quickly.
start_wine() {
  need wine wine64
  # Wine reads file names and arguments by the locale. It would offer to download Mono and Gecko.
  export WINEPREFIX=$sdks/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' LC_ALL=C.UTF-8
  mkdir -p "$WINEPREFIX"
  # It fails if one is up already.
  /usr/lib/wine/wineserver64 --persistent=60 </dev/null &>/dev/null || true
  # Its services would hold on to the output of whichever program came first.
  on_windows wineboot </dev/null &>/dev/null || die "Wine could not start in $WINEPREFIX"
}

# Ends all that runs in that prefix.
stop_wine() { WINEPREFIX=$sdks/wine /usr/lib/wine/wineserver64 --kill || true; }

# on_windows PROGRAM [ARG...]
on_windows() { env -u DISPLAY timeout 600 /usr/lib/wine/wine64 "$@"; }
