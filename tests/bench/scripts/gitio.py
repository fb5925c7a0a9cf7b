"""Runs git without the subprocess module, which takes longer to import than git takes to run."""
import os


def spawn(*args, stdin=0):
    reader, writer = os.pipe()
    os.posix_spawnp("git", ("git", *args), os.environ,
                    file_actions=[(os.POSIX_SPAWN_DUP2, stdin, 0), (os.POSIX_SPAWN_DUP2, writer, 1)])
    os.close(writer)
    return open(reader, "rb", 1 << 16)


def git(*args):
    output = spawn(*args).read()
    if os.wait()[1]:
        raise SystemExit("git failed")
    return output


def staged():
    """Yields the path and content of each staged file."""
    fields = git("diff", "--cached", "--raw", "-z", "--no-abbrev", "--no-renames", "--diff-filter=AMT").split(b"\0")
    objects = [header.split()[3] + b"\n" for header in fields[:-1:2]]
    reader, writer = os.pipe()
    blobs = spawn("cat-file", "--batch", stdin=reader)
    for i, path in enumerate(fields[1::2]):
        if i % 256 == 0:  # few enough to fit in the pipe
            os.write(writer, b"".join(objects[i:i + 256]))
        content = blobs.read(int(blobs.readline().split()[2]))
        blobs.read(1)
        yield path.decode(), content


def deny(*lines):
    os.write(2, "\n".join((*lines, "")).encode())
    raise SystemExit(2)
