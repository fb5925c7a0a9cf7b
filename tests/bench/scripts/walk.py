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
    with open(path, "rb", 0) as file:
        return file.read()
