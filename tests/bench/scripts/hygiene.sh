IFS='
'
set -f
paths=$(git diff --cached --name-only --no-renames --diff-filter=AMT)
[ "$paths" ] || exit 0
json=
for path in $paths; do
  case /$path in
    */[tj]sconfig*.json | */.vscode/*.json | */devcontainer.json | */.eslintrc.json) ;;
    *.json) json=$json$path$IFS ;;
  esac
done

# The three checks run side by side, and each sees all the files at once. jq reads them
# as one stream, so it would miss a file that holds no value or two.
problems=$(
  for path in $paths; do printf ':%s %s\n' "$path" "$path"; done | git cat-file --batch-check='%(objectsize) %(rest)' |
    while IFS=' ' read -r size path; do
      [ "$size" -le 1048576 ] || echo "$path: $(((size + 1023) / 1024)) KiB is over the limit of 1024 KiB"
    done &
  git --literal-pathspecs grep --cached -n --all-match -e '^<<<<<<< ' -e '^>>>>>>> ' -- $paths |
    while IFS=: read -r path line text; do
      case $text in '<'*) echo "$path:$line: conflict marker" ;; esac
    done &
  if [ "$json" ] && ! printf ':%s\n' $json | git cat-file --batch= | jq empty 2>/dev/null; then
    for path in $json; do error=$(git cat-file blob ":$path" | jq empty 2>&1) || echo "$path: $error"; done
  fi
)
[ "$problems" ] || exit 0
{ echo 'some staged files are not fit to commit'; printf '%s\n' "$problems" | sort; } >&2
exit 2
