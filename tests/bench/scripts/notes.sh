awk '
function count(rest, pattern) {
  for (; match(rest, pattern); rest = substr(rest, RSTART + RLENGTH)) uses[substr(rest, RSTART, RLENGTH)]++
}
FNR == 1 { title[FILENAME] = substr($0, 3) }
/^- \[ \]/ { tasks[FILENAME]++ }
/#/ { count($0, "#[A-Za-z]+") }
/\[\[/ { count($0, "\\[\\[[^]]+\\]\\]") }
END {
  for (path in title) printf "%s\t%s\t%d\n", path, title[path], tasks[path]
  for (key in uses) printf "%s\t%d\n", key, uses[key]
}' $(find * -name '*.md') | sort
