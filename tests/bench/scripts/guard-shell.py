# Python has no Bash parser, so this splits words and follows only sudo, env and sh -c.
import json
import os.path
import re
import sys

TOKEN = re.compile(r"""[;&|()`\n]|(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s;&|()`'"\\])+""")


def commands(text):
    argv = []
    for token in TOKEN.findall(text + "\n"):
        if token not in ";&|()`\n":
            if argv or token not in ("sudo", "env"):
                argv.append(token[1:-1] if token[0] in "'\"" and token[-1] == token[0] else token)
        elif argv:
            yield from commands(argv[2]) if argv[0] in ("sh", "bash") and argv[1:-1] == ["-c"] else [argv]
            argv = []


def locate(word, cwd):
    return os.path.normpath(os.path.join(cwd, re.sub(r"^(~[\w.-]*|\$HOME\b|\$\{HOME\})", "/home/user", word)))


def check(text):
    cwd = "/some/deeply/nested/project/folder"
    for program, *args in commands(text):
        program = os.path.basename(program)
        if program == "cd":
            cwd = locate(args[-1] if args else "~", cwd)
        elif program == "git" and "push" in args:
            if any(re.match(r"--force($|-w)|--m|-[dnquv46]*f|\+.", word) for word in args[args.index("push"):]):
                return "A force-push can destroy other people's commits. Push without force, or ask the user to do it."
        elif program == "rm" and any(re.match(r"-[a-zA-Z]*[rR]|--r", word) for word in args):
            for word in args:
                if word[:1] != "-" and re.fullmatch(r"(/|/root|/(home|Users)(/[^/]+)?)(/?\*)?", locate(word, cwd)):
                    return f'A recursive delete of "{word}" would wipe the system or a home folder.'


event = json.loads(sys.stdin.buffer.read())
if event["hook_event_name"] == "PreToolUse" and (problem := check(event["tool_input"].get("command", ""))):
    answer = {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": problem}
    print(json.dumps({"hookSpecificOutput": answer}, separators=(",", ":")))
