rules='an AWS access key=(AKIA|ASIA)[0-9A-Z]{16}
a GitHub token=gh[pousr]_[0-9A-Za-z]{36}|github_pat_[0-9A-Za-z_]{22}
a GitLab token=glpat-[0-9A-Za-z_-]{20}
a Slack token=xox[abprs]-[0-9A-Za-z-]{10}
a Stripe key=[rs]k_live_[0-9A-Za-z]{16}
a Google API key=AIza[0-9A-Za-z_-]{35}
an Anthropic or OpenAI key=sk-(ant|proj)-[0-9A-Za-z_-]{32}
a private key=-----BEGIN [A-Z ]*PRIVATE KEY'
IFS='
'
set -f
any=
for rule in $rules; do any=$any${any:+|}${rule#*=}; done

# One git grep reads every staged file, on all cores. Only its matches are looked at more closely.
paths=$(git diff --cached --name-only --no-renames --diff-filter=AMT)
[ "$paths" ] || exit 0
matches=$(git --literal-pathspecs grep --cached -anP -e "$any" -- $paths) || exit 0
findings=$(for match in $matches; do
  case $match in *secrets:allow*) continue ;; esac
  for rule in $rules; do
    printf '%s\n' "${match#*:*:}" | grep -qE -e "${rule#*=}" && echo "${match%"${match#*:*:}"} ${rule%%=*}"
  done
done)
[ "$findings" ] || exit 0
printf 'the commit would publish secrets; remove them and stage the files again\n%s\n' "$findings" >&2
exit 2
