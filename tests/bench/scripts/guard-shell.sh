# One jq does it all. It splits words, and follows only sudo, env and sh -c.
exec jq -c --arg q "'" '
def commands:
  [scan("[;&|()`\n]|(?:\($q)[^\($q)]*\($q)|\"(?:\\\\.|[^\"\\\\])*\"|\\\\.|[^\\s;&|()`\($q)\"\\\\])+")]
  | foreach (.[], "\n") as $token ({argv: []};
      if ";&|()`\n" | contains($token) then {argv: [], whole: .argv}
      elif .argv == [] and ($token == "sudo" or $token == "env") then {argv}
      else {argv: (.argv + [$token | if .[:1] == $q or .[:1] == "\"" then .[1:-1] else . end])} end;
      .whole | select(length > 0))
  | if (.[0] == "sh" or .[0] == "bash") and .[1] == "-c" then .[2] | commands else . end;

def locate($cwd):
  sub("^(~[\\w.-]*|\\$HOME\\b|\\$\\{HOME\\})"; "/home/user")
  | reduce (if .[:1] == "/" then . else $cwd + "/" + . end | split("/")[]) as $name ([];
      if $name == ".." then .[:-1] elif $name == "" or $name == "." then . else . + [$name] end)
  | "/" + join("/");

def problems($cwd):
  (.[0] | split("/")[-1]) as $program
  | if $program == "git" and any(.[index("push") // length:][]; test("^(--force($|-w)|--m|-[dnquv46]*f|\\+.)")) then
      "A force-push can destroy other people\($q)s commits. Push without force, or ask the user to do it."
    elif $program == "rm" and any(test("^(-[a-zA-Z]*[rR]|--r)")) then
      .[1:][] | select(.[:1] != "-" and (locate($cwd) | test("^(/|/root|/(home|Users)(/[^/]+)?)(/?\\*)?$")))
      | "A recursive delete of \"\(.)\" would wipe the system or a home folder."
    else empty end;

select(.hook_event_name == "PreToolUse")
| first(foreach (.tool_input.command // "" | commands) as $argv ("/some/deeply/nested/project/folder";
    . as $cwd | if $argv[0] == "cd" then $argv[1] // "~" | locate($cwd) else . end;
    . as $cwd | $argv | problems($cwd)))
| {hookSpecificOutput: {hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: .}}'
