-- Package managers, task runners and hook runners.

return require("lib.guard.rules")({
  { name = "skip-hooks", why = "This changes which hooks run, and that is for the user to do. Ask them to run it.", deny = [[
    airsl install !--check
    airsl uninstall|init
    airsl lock !--check
    airsl clean --tags
    lefthook uninstall
    pre-commit uninstall
    husky uninstall]] },
  { name = "publish", why = "A package that is published or withdrawn can't be taken back. Try --dry-run, and ask the user.", ask = [[
    npm publish|unpublish|deprecate
    npm npm publish
    dotnet nuget push|delete
    mix hex.publish|hex.retire
    cargo publish|yank
    gem push|yank
    twine upload !testpypi
    poetry publish
    mvn deploy|deploy:*|*:deploy|release:perform !-DaltDeploymentRepository=*file:*
    gradle publish*|*:publish* !*ToMavenLocal|-m
    sbt publish|+publish|publishsigned|ci-release
    nuget push|delete
    pod trunk push|delete
    dart pub publish
    luarocks upload
    python -m twine upload !testpypi
    cargo release -x|--execute
    goreleaser release !--snapshot|--skip*publish*
    semantic-release !-d|--noop|--version|changelog|generate-config]] },
  { name = "database", why = "By its name, this task wipes a database or a deployment. Ask the user.", ask = [[
    npm ... db:drop*|db:reset*|db:wipe*|*:destroy !*:test
    npm prisma migrate reset
    make ... db-drop|db-reset|drop-db|reset-db|destroy|nuke]] },
}, {
  pnpm = "npm", yarn = "npm", prek = "pre-commit", mvnw = "mvn", gradlew = "gradle", flutter = "dart",
  uv = "poetry", hatch = "poetry", pdm = "poetry", flit = "poetry", bun = "poetry", deno = "poetry",
  lerna = "poetry", changeset = "poetry", jsr = "poetry", vsce = "poetry", ovsx = "poetry",
})
