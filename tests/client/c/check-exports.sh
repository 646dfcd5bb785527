#!/usr/bin/env bash
# Usage: check-exports.sh NM LIBRARY HEADER
# The library exports the functions that the header declares, and nothing else.
set -euo pipefail

declared=$(sed -n 's/^KARTSTEP_API .* \(kartstep_[a-z_]*\)(.*/\1/p' "$3" | sort)
exported=$("$1" --dynamic --defined-only --format=posix "$2" | cut -d ' ' -f 1 | sort)
diff --label declared --label exported --unified=0 <(echo "$declared") <(echo "$exported")
echo "$(wc -l <<<"$exported") functions"
