---@diagnostic disable: duplicate-set-field
local format = require("format-on-edit")

-- Formats files on a machine that has gofmt alone, and returns what was run and the complaints.
local function simulate(files)
  local ran = {}
  airsstack.fs.is_file = function(file) return assert(file:find("^/p/"), "denied") and not file:find("deleted") end
  airsstack.proc.which = function(program) return program == "gofmt" and "/bin/gofmt" or nil end
  airsstack.proc.run = function(argv)
    ran[#ran + 1] = table.concat(argv, " ")
    return { status = argv[#argv]:find("broken") and 2 or 0, stdout = "", stderr = "1:1: oops" }
  end
  local complaints = format(files)
  return table.concat(ran, "; "), table.concat(complaints)
end

return {
  formats_each_file = function()
    local ran, complaints = simulate({ "/p/a.go", "/p/b.go" })
    assert(ran == "gofmt -w /p/a.go; gofmt -w /p/b.go" and complaints == "", ran)
  end,

  skips_what_it_cannot_format = function()
    assert(simulate({ "/p/a.txt", "/p/a.py", "/p/deleted.go", "/elsewhere/a.go" }) == "")
  end,

  passes_on_a_complaint = function()
    assert(select(2, simulate({ "/p/broken.go" })) == "gofmt could not format /p/broken.go:\n1:1: oops")
  end,
}
