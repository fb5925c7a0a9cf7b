rules= status=0
refuse() { printf '%s\n' "$1" >&2; status=2; }
for i in 0 1 2 3 4 5 6 7 8 9; do . "${0%/*}/rules$i.sh"; done

branch=$(git branch --show-current)
while IFS= read -r path; do
  for rule in $rules; do $rule "$path" "$branch"; done
done <<END
$(git diff --cached --name-only --no-renames --diff-filter=AMT)
END
exit $status
