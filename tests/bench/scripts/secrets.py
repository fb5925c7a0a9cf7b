import re

from gitio import deny, staged

# re skips quickly only to a literal prefix, so a search per rule beats one alternation.
RULES = [(name, re.compile(pattern)) for name, pattern in (
    ("an AWS access key", rb"A[KS]IA[0-9A-Z]{16}"),
    ("a GitHub token", rb"g(?:h[pousr]_[0-9A-Za-z]{36}|ithub_pat_[0-9A-Za-z_]{22})"),
    ("a GitLab token", rb"glpat-[0-9A-Za-z_-]{20}"),
    ("a Slack token", rb"xox[abprs]-[0-9A-Za-z-]{10}"),
    ("a Stripe key", rb"k_live_(?<=[rs]k_live_)[0-9A-Za-z]{16}"),
    ("a Google API key", rb"AIza[0-9A-Za-z_-]{35}"),
    ("an Anthropic or OpenAI key", rb"sk-(?:ant|proj)-[0-9A-Za-z_-]{32}"),
    ("a private key", rb"-----BEGIN [A-Z ]*PRIVATE KEY"),
)]

findings = []
for path, content in staged():
    if matching := [(name, rule) for name, rule in RULES if rule.search(content)]:
        for number, line in enumerate(content.split(b"\n"), 1):
            if b"secrets:allow" not in line:
                findings += [f"{path}:{number}: {name}" for name, rule in matching if rule.search(line)]
if findings:
    deny("the commit would publish secrets; remove them and stage the files again", *findings)
