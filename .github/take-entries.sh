#!/usr/bin/env bash
# Apply a pull request's changes in leaderboard/ to the checkout, and print "changed=true".
# Fail if it also changes anything but entries and their policies, such as the record of a re-run.
set -euo pipefail
changes=$(git diff --no-renames --raw "HEAD...$1")
grep -qiE $'\t"?leaderboard(/|$)' <<<"$changes" || exit 0

# Plain files only (mode 100644, or 000000 once deleted), so that no link is followed.
allowed=$'^:[0-9]{6} (100644|000000) [^\t]*\tleaderboard/([a-z0-9-]+\\.json|policies/[a-z0-9-]+/[a-z0-9_-]+\\.onnx)$'
if others=$(grep -vE "$allowed" <<<"$changes"); then
  echo "A submission may change only entries and their policies. Leave out:" >&2
  cut -f2 <<<"$others" >&2
  exit 1
fi
git diff --no-renames --binary "HEAD...$1" | git apply
echo "changed=true"
