# String methods do the job in less time than it takes to import re.
import sys

TYPES = "build, chore, ci, docs, feat, fix, perf, refactor, revert, style, test"
GENERATED = ("Merge ", 'Revert "', 'Reapply "', "fixup! ", "squash! ", "amend! ")


def check(message):
    lines = message.removeprefix("\ufeff").partition(" >8 -")[0].splitlines()
    subject = next((line for line in lines if line.strip() and line[0] != "#"), None)
    if not subject:
        return "the commit message is empty"
    if subject.startswith(GENERATED):
        return None
    head, _, description = subject.partition(": ")
    kind, scoped, scope = head.removesuffix("!").partition("(")
    if not description.strip() or not kind.isalpha() or scoped and not (scope[1:] and scope.endswith(")")):
        problem = 'the commit subject is not in the Conventional Commits form "type(scope): description"'
    elif kind not in TYPES.split(", "):
        problem = f'"{kind}" is not a Conventional Commits type'
    else:
        return None
    return f'{problem}\n  subject: "{subject}"\n  example: fix(parser): accept empty input\n  types:   {TYPES}'


if problem := check(open(sys.argv[1], "rb").read().decode()):
    print(problem, file=sys.stderr)
    sys.exit(2)
