import os


def walk(folder="", paths=None):
    """Returns all that is below a folder, in no order. It is quicker than os.walk and glob."""
    paths = [] if paths is None else paths
    for entry in os.scandir(folder or "."):
        paths.append(folder + entry.name)
        if entry.is_dir(follow_symlinks=False):
            walk(folder + entry.name + "/", paths)
    return paths


def read(path):
    """Takes fewer system calls than open()."""
    file, content = os.open(path, os.O_RDONLY), b""
    while piece := os.read(file, 1 << 16):
        content += piece
    os.close(file)
    return content
