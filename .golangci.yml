version: "2"

linters:
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - intrange
    - misspell
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: internal/lua/layout\.go # its fields are there to take up go-lua's space
        linters: [unused]
  settings:
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: indent-error-flow
        - name: receiver-naming
        - name: var-naming
    # Imports go one way. docs/architecture.md draws the same layers.
    depguard:
      rules:
        engine:
          files: ["!**/internal/lua/*.go", "!**/tests/**"]
          deny: [{ pkg: github.com/Shopify/go-lua, desc: only internal/lua touches the engine }]
        backtracking:
          files: ["!**/internal/lib/backtrack/*.go"]
          deny: [{ pkg: github.com/dlclark/regexp2, desc: only lib/backtrack sets the limits of a search }]
        test-helpers:
          files: ["!$test"]
          deny: [{ pkg: airsl/internal/need, desc: only tests need programs }]
        leaves:
          list-mode: lax
          files: ["**/ceilings/*.go", "**/internal/paths/*.go", "!$test"]
          deny: [{ pkg: airsl/, desc: this package imports nothing of ours }]
        term:
          list-mode: lax
          files: ["**/internal/term/*.go", "!$test"]
          allow: [airsl/internal/paths]
          deny: [{ pkg: airsl/, desc: term only words and shows text }]
        format:
          list-mode: lax
          files: ["**/internal/format/**", "!$test"]
          allow: [airsl/ceilings, airsl/internal/term]
          deny: [{ pkg: airsl/, desc: a format knows no file's keys }]
        git-and-hosts:
          list-mode: lax
          files: ["**/internal/{git,hosts}/*.go", "!$test"]
          allow: [airsl/internal/lib/backtrack, airsl/internal/paths, airsl/internal/term]
          deny: [{ pkg: airsl/, desc: git and the hosts know nothing of grants or policies }]
        grants:
          list-mode: lax
          files: ["**/grants/*.go", "!$test"]
          allow: [airsl/internal/paths, airsl/internal/protected, airsl/internal/term]
          deny: [{ pkg: airsl/, desc: grants only decides }]
        protected:
          list-mode: lax
          files: ["**/internal/protected/*.go", "!$test"]
          allow: [airsl/internal/git, airsl/internal/paths]
          deny: [{ pkg: airsl/, desc: the list knows no grant and reads no settings }]
        survey:
          list-mode: lax
          files: ["**/internal/protected/survey/*.go", "!$test"]
          allow: [airsl/internal/format, airsl/internal/git, airsl/internal/hosts, airsl/internal/lib/shell, airsl/internal/lua/syntax, airsl/internal/paths, airsl/internal/protected]
          deny: [{ pkg: airsl/, desc: the survey parses and runs nothing }]
        toolchain:
          list-mode: lax
          files: ["**/internal/toolchain/*.go", "!$test"]
          allow: [airsl/internal/paths]
          deny: [{ pkg: airsl/, desc: a toolchain only looks at the disk and at variables }]
        language:
          list-mode: lax
          files: ["**/internal/toolchain/language/*.go", "!$test"]
          allow: [airsl/internal/paths, airsl/internal/term, airsl/internal/toolchain$]
          deny: [{ pkg: airsl/, desc: only the store decides what an install reaches }]
        kernel:
          list-mode: lax
          files: ["**/internal/kernel/**", "!$test"]
          allow: [airsl/grants, airsl/internal/git, airsl/internal/lib/disk, airsl/internal/paths, airsl/internal/term, airsl/internal/toolchain$]
          deny: [{ pkg: airsl/, desc: the kernel layer is planned from grants alone }]
        lib:
          list-mode: lax
          files: ["**/internal/lib/**", "!$test"]
          allow: [airsl/grants, airsl/internal/lib/shlex, airsl/internal/paths, airsl/internal/term]
          deny: [{ pkg: airsl/, desc: the work behind a module knows no Lua }]
        child:
          list-mode: lax
          files: ["**/internal/child/**", "!$test"]
          allow: [airsl/ceilings, airsl/grants, airsl/internal/child, airsl/internal/git, airsl/internal/kernel, airsl/internal/lib/disk, airsl/internal/lib/fetch, airsl/internal/paths, airsl/internal/term, airsl/internal/toolchain$]
          deny: [{ pkg: airsl/, desc: a child gets grants and never a policy }]
        audit:
          list-mode: lax
          files: ["**/internal/audit/*.go", "!$test"]
          allow: [airsl/ceilings, airsl/grants, airsl/internal/child, airsl/internal/paths, airsl/internal/term]
          deny: [{ pkg: airsl/, desc: the audit log knows no script and no hook }]
        preset:
          list-mode: lax
          files: ["**/preset/*.go", "!$test"]
          allow: [airsl/ceilings, airsl/grants, airsl/internal/format, airsl/internal/kernel, airsl/internal/paths, airsl/internal/term]
          deny: [{ pkg: airsl/, desc: preset builds on grants and ceilings }]
        lua:
          list-mode: lax
          files: ["**/internal/lua/**", "!$test"]
          allow: [airsl/ceilings, airsl/grants, airsl/internal/format/jsonc, airsl/internal/lib/disk, airsl/internal/lua, airsl/internal/paths, airsl/internal/term]
          deny: [{ pkg: airsl/, desc: the engine knows no host function }]
        catalogue:
          list-mode: lax
          files: ["**/hooks/catalogue/*.go", "!$test"]
          allow: [airsl/internal/format, airsl/internal/term]
          deny: [{ pkg: airsl/, desc: the catalogue is data }]
        bundle:
          list-mode: lax
          files: ["**/internal/bundle/*.go", "!$test"]
          allow: [airsl/internal/lib/disk, airsl/internal/lua/source, airsl/internal/lua/syntax, airsl/internal/term]
          deny: [{ pkg: airsl/, desc: a bundle is a format }]
        caps:
          list-mode: lax
          files: ["**/internal/caps/*.go", "!$test"]
          allow: [airsl/grants, airsl/hostmods, airsl/internal/lib/disk, airsl/internal/lua/source, airsl/internal/lua/syntax]
          deny: [{ pkg: airsl/, desc: caps reads source and runs none }]
        precommit:
          list-mode: lax
          files: ["**/internal/runner/{config/precommit,applet}/*.go", "!$test"]
          allow: [airsl/ceilings, airsl/internal/format, airsl/internal/lib, airsl/internal/runner/config/precommit, airsl/internal/term]
          deny: [{ pkg: airsl/, desc: pre-commit's formats and programs know nothing of grants }]
        supply:
          list-mode: lax
          files: ["**/internal/runner/supply/*.go", "!$test"]
          allow: [airsl/internal/runner/config, airsl/internal/runner/store]
          deny: [{ pkg: airsl/internal/runner, desc: supply only joins the config to the store }]
        hostmods:
          files: ["**/hostmods/**"]
          deny:
            - { pkg: airsl/preset, desc: host functions get grants and never a policy }
            - { pkg: airsl/internal/runner, desc: host functions see the runner only as a Task }
            - { pkg: airsl/internal/tool/, desc: a tool serves one command }
        runner:
          files: ["**/internal/runner/**"]
          deny: [{ pkg: airsl/internal/lua$, desc: the runner runs no Lua }]
        snapshot:
          list-mode: lax
          files: ["**/internal/runner/snapshot/*.go", "!$test"]
          allow: [airsl/ceilings, airsl/internal/git, airsl/internal/lib/disk, airsl/internal/paths, airsl/internal/term, airsl/internal/toolchain]
          deny: [{ pkg: airsl/, desc: the snapshot knows no hook and no grant }]
        files-and-undo:
          list-mode: lax
          files: ["**/internal/runner/{files,undo}/*.go", "!$test"]
          allow: [airsl/internal/runner/undo]
          deny: [{ pkg: airsl/internal/runner, desc: an event's files know no config and no hook }]
        store:
          list-mode: lax
          files: ["**/internal/runner/store/**"]
          allow: [airsl/internal/runner/store]
          deny: [{ pkg: airsl/internal/runner, desc: the store knows no config and no hook }]
        resolve:
          list-mode: lax
          files: ["**/internal/runner/{resolve,code,cache}/*.go", "!$test"]
          deny:
            - { pkg: airsl/internal/runner/approval, desc: a hook is resolved before it is judged }
            - { pkg: airsl/internal/runner/worker, desc: resolving runs nothing }
        approval:
          files: ["**/internal/runner/approval/*.go", "!$test"]
          deny:
            - { pkg: airsl/internal/toolchain, desc: the approval judges a resolved hook and looks up no program }
            - { pkg: airsl/internal/child, desc: the approval runs nothing }
        worker:
          files: ["**/internal/runner/worker/*.go", "**/launcher/*.go", "!$test"]
          deny:
            - { pkg: airsl/internal/runner/config, desc: a worker gets a hook that is resolved already }
            - { pkg: airsl/internal/runner/resolve, desc: a worker gets a hook that is resolved already }
        below-commands:
          files: ["**/hostmods/**", "**/internal/**", "**/doctor/**", "**/launcher/*.go"]
          deny:
            - { pkg: airsl/cmd, desc: imports go from cmd downward }
            - { pkg: airsl/launcher, desc: only cmd runs scripts }
            - { pkg: airsl/doctor$, desc: only cmd prints reports }

formatters:
  enable: [gofmt]
