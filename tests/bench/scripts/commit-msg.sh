# Built-ins only: it starts no other process.
types='build, chore, ci, docs, feat, fix, perf, refactor, revert, style, test'

deny() {
  printf '%s\n  subject: "%s"\n  example: fix(parser): accept empty input\n  types:   %s\n' "$1" "$subject" "$types" >&2
  exit 2
}

subject=
while IFS= read -r line || [ "$line" ]; do
  case $line in
    '# -'*' >8 -'*) break ;;
    '#'*) ;;
    *[![:space:]]*) subject=$line; break ;;
  esac
done <"$1"

case $subject in
  '') echo 'the commit message is empty' >&2; exit 2 ;;
  'Merge '* | 'Revert "'* | 'Reapply "'* | 'fixup! '* | 'squash! '* | 'amend! '*) exit ;;
esac
kind=${subject%%[!A-Za-z]*}
rest=${subject#"$kind"}
rest=${rest#\([!()]*\)}
case ${rest#!} in
  ': '*[![:space:]]*) ;;
  *) deny 'the commit subject is not in the Conventional Commits form "type(scope): description"' ;;
esac
case " $types," in
  *" $kind,"*) ;;
  *) deny "\"$kind\" is not a Conventional Commits type" ;;
esac
