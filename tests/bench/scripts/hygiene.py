from gitio import deny, staged

COMMENTED = ("tsconfig", "jsconfig", "devcontainer.json", ".eslintrc.json")


def parse(extension, content):
    """Imports only the parsers that are needed."""
    if extension == "json":
        import json
        json.loads(content)
    elif extension == "toml":
        import tomllib
        tomllib.loads(content.decode())
    elif extension in ("yaml", "yml"):
        import yaml
        list(yaml.load_all(content, yaml.CSafeLoader))


def check(path, content):
    if len(content) > 1 << 20:
        return f": {-(-len(content) // 1024)} KiB is over the limit of 1024 KiB"
    at = (b"\n" + content).find(b"\n<<<<<<< ")
    if at >= 0 and content.find(b"\n>>>>>>> ", at) >= 0:
        return ":%d: conflict marker" % (content.count(b"\n", 0, at) + 1)
    try:
        parse(path.rpartition(".")[2].lower(), content)
    except Exception as error:
        if not path.rpartition("/")[2].startswith(COMMENTED) and ".vscode/" not in path:
            return ": " + str(error).partition("\n")[0]


if problems := [path + problem for path, content in staged() if (problem := check(path, content))]:
    deny("some staged files are not fit to commit", *problems)
