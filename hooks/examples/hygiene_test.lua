local check = require("hygiene")

local CONFLICT = "<<<<<<< ours\r\na\r\n=======\r\nb\r\n>>>>>>> theirs\r\n"

return {
  finds_a_conflict_and_its_line = function()
    assert(check("a.txt", CONFLICT) == ":1: conflict marker")
    assert(check("a.txt", "\u{FEFF}" .. CONFLICT) == ":1: conflict marker")
    assert(check("a.txt", "\n" .. CONFLICT) == ":2: conflict marker")
    assert(check("a.txt", "x\ny\n" .. CONFLICT) == ":3: conflict marker")
  end,

  a_heading_is_no_conflict = function()
    assert(check("a.rst", "Heading\n=======\n") == nil)
  end,

  refuses_a_file_just_over_the_limit = function()
    local most = ("x"):rep(1024 * 1024)
    assert(check("a.bin", most) == nil)
    assert(check("a.bin", most .. "x") == ": 1025 KiB is over the limit of 1024 KiB")
  end,

  refuses_broken_data = function()
    for path, content in pairs({ ["a.json"] = '{"a":}', ["a.YAML"] = "a: [1", ["a.yml"] = "a: 1\n---\nb: [", ["a.toml"] = "a =" }) do
      assert(assert(check(path, content), path):find("^: invalid %u+ at line"), path)
    end
  end,

  passes_sound_data = function()
    for path, content in pairs({
      ["a.json"] = "\u{FEFF}{}\r\n", ["a.yaml"] = "a: 1\n---\nb: !Ref c\n", ["a.toml"] = "", ["web/tsconfig.json"] = "// a comment\n{}",
      ["link.json"] = "../a.json", ["lfs.json"] = "version https://git-lfs.github.com/spec/v1\n", ["chart/templates/a.yaml"] = "{{- if }}",
    }) do
      assert(check(path, content) == nil, path)
    end
  end,
}
