import re
import sys
from collections import Counter

from walk import read, walk

TITLE, TAG, LINK = re.compile(rb"# (.*)"), re.compile(rb"#[A-Za-z]+"), re.compile(rb"\[\[[^]]+\]\]")

lines, uses = [], Counter()
for path in walk():
    if path.endswith(".md"):
        text = read(path)
        uses.update(TAG.findall(text) + LINK.findall(text))
        lines.append(b"%s\t%s\t%d\n" % (path.encode(), TITLE.match(text)[1], text.count(b"\n- [ ]")))
lines += [b"%s\t%d\n" % use for use in uses.items()]
sys.stdout.buffer.write(b"".join(sorted(lines)))
