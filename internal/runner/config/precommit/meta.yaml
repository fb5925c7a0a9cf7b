- {id: check-hooks-apply, name: Check hooks apply to the repository, entry: check-hooks-apply, language: system,
   files: &config '^(\.pre-commit-config\.ya?ml|prek\.toml)$'}
- {id: check-useless-excludes, name: Check for useless excludes, entry: check-useless-excludes, language: system, files: *config}
- {id: identity, name: identity, entry: identity, language: system, verbose: true}
