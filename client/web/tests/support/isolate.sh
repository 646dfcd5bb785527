#!/usr/bin/env bash
# Usage: isolate.sh COMMAND [ARG...]
# Runs the command in a network of its own, which keeps a browser's traffic in. Browsers use WebRTC only where
# there is an address besides loopback, and a default route.
set -euo pipefail
if [[ -z ${KARTSTEP_ISOLATED_ADDRESS:-} ]]; then
  options=(--net)
  ((EUID == 0)) || options+=(--map-root-user)
  KARTSTEP_ISOLATED_ADDRESS=10.77.0.1 exec unshare "${options[@]}" "$0" "$@"
fi
PATH=$PATH:/usr/sbin
ip link set lo up
ip link add near type veth peer name far
ip address add "$KARTSTEP_ISOLATED_ADDRESS/24" dev near
ip link set near up
ip link set far up
ip route add default via 10.77.0.2
exec "$@"
