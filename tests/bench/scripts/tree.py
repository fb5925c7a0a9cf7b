import sys

from walk import read, walk

lines = sorted(walk())
if sys.argv[1] == "glob":
    lines = [path for path in lines if path.endswith(".md")]
elif sys.argv[1] == "hash":
    from hashlib import sha256
    lines = [f"{sha256(read(path)).hexdigest()}  {path}" for path in lines if "." in path]
print("\n".join(lines))
