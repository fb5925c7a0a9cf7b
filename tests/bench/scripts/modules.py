from gitio import deny, git

rules = [rule for i in range(10) for rule in __import__(f"rules{i}").rules]
branch = git("branch", "--show-current").decode().strip()
paths = git("diff", "--cached", "--name-only", "-z", "--no-renames", "--diff-filter=AMT").decode().split("\0")[:-1]
if problems := [problem for path in paths for rule in rules if (problem := rule(path, branch))]:
    deny(*problems)
