# Which files and stages each hook takes. "entry" is the program that the catalogue stands in for.
- &any {id: check-case-conflict, name: '', entry: check-case-conflict, language: python}
- {<<: *any, id: check-added-large-files, entry: check-added-large-files, stages: &content [pre-commit, pre-push, manual]}
- {<<: *any, id: check-executables-have-shebangs, entry: check-executables-have-shebangs, types: [text, executable], stages: *content}
- {<<: *any, id: check-json, entry: check-json, types: [json]}
- {<<: *any, id: check-merge-conflict, entry: check-merge-conflict, types: [text]}
- {<<: *any, id: check-shebang-scripts-are-executable, entry: check-shebang-scripts-are-executable, types: [text], stages: *content}
- {<<: *any, id: check-symlinks, entry: check-symlinks, types: [symlink]}
- {<<: *any, id: check-toml, entry: check-toml, types: [toml]}
- {<<: *any, id: check-xml, entry: check-xml, types: [xml]}
- {<<: *any, id: check-yaml, entry: check-yaml, types: [yaml]}
- {<<: *any, id: destroyed-symlinks, entry: destroyed-symlinks, stages: *content}
- {<<: *any, id: detect-private-key, entry: detect-private-key, types: [text]}
- {<<: *any, id: end-of-file-fixer, entry: end-of-file-fixer, types: [text], stages: *content}
- {<<: *any, id: fix-byte-order-marker, entry: fix-byte-order-marker, types: [text]}
- {<<: *any, id: forbid-new-submodules, entry: forbid-new-submodules, types: [directory]}
- {<<: *any, id: mixed-line-ending, entry: mixed-line-ending, types: [text]}
- {<<: *any, id: no-commit-to-branch, entry: no-commit-to-branch, pass_filenames: false, always_run: true}
- {<<: *any, id: trailing-whitespace, entry: trailing-whitespace-fixer, types: [text], stages: *content}

# Only prek's "builtin" is served for these.
- {<<: *any, id: check-illegal-windows-names, entry: check-illegal-windows-names}
- {<<: *any, id: deny-pattern, entry: deny-pattern, types: [text]}
