local check = require("check")
local path = airsstack.path
local T = {}

local function cases(fn, table_)
  for input, want in pairs(table_) do
    check.equal(input .. " -> " .. fn(input), input .. " -> " .. want)
  end
end

function T.join()
  check.equal(path.join(), "")
  check.equal(path.join("a", "b", 1), "a/b/1")
  check.equal(path.join("a/", "b"), "a/b")
  check.equal(path.join("", "b"), "b")
  check.equal(path.join("/", "b"), "/b")
  check.equal(path.join("a", "/b", "c"), "/b/c")
  check.equal(path.join("a", "..", "./b"), "a/.././b")
  check.raises("bad argument #2", path.join, "a", nil, "b")
end

function T.dirname()
  cases(path.dirname, {
    ["/r/sub/../.git"] = "/r/sub/..", ["a"] = ".", ["a/"] = ".", [""] = ".", ["/"] = "/", ["/a"] = "/",
    ["a/b/"] = "a", ["a//b"] = "a", ["./a/b"] = "./a", [".."] = ".",
  })
end

function T.basename()
  cases(path.basename, { ["/a/b.c"] = "b.c", ["a/b/"] = "b", ["/"] = "/", ["a/.."] = "a/..", [""] = "", ["d/\xff"] = "\xff" })
end

function T.stem_and_ext()
  cases(path.stem, { ["d/a.tar.gz"] = "a.tar", [".bashrc"] = ".bashrc", ["a.b/c"] = "c", ["a.b/"] = "a", ["a."] = "a" })
  cases(path.ext, { ["d/a.tar.gz"] = "gz", [".bashrc"] = "", [".a.b"] = "b", ["a.b/c"] = "", ["a.b/"] = "b", ["a/.."] = "" })
end

function T.normalize()
  cases(path.normalize, { ["a/./b//c/"] = "a/b/c", ["a/../.."] = "..", ["/../a"] = "/a", ["a/.."] = ".", [""] = "." })
end

function T.relative_to()
  check.equal(path.relative_to("/a/b/c", "/a/"), "b/c")
  check.equal(path.relative_to("/a/", "/a"), ".")
  check.equal(path.relative_to("/a", "/"), "a")
  check.equal(path.relative_to("./a", "."), "a")
  for _, outside in ipairs({ { "/ab", "/a" }, { "/a/../b", "/a" }, { "/a", "." }, { "a", "/" }, { "../a", "." }, { "../..", ".." } }) do
    check.raises("is not under", path.relative_to, outside[1], outside[2])
  end
end

function T.absolute()
  check.equal(path.absolute("/a/../b/"), "/b")
  check.equal(path.absolute("x/../y"), path.join(path.absolute("."), "y"))
  assert(path.is_absolute(path.absolute("x")) and not path.is_absolute("x") and not path.is_absolute("~/x"))
end

local function random_path()
  local names, parts = { "a", "b.c", ".d", "e.f.g", ".", "..", "", "é" }, {}
  for i = 1, math.random(5) do parts[i] = names[math.random(#names)] end
  return (math.random(2) == 1 and "/" or "./") .. table.concat(parts, "/")
end

function T.the_rules_hold_for_random_paths()
  math.randomseed(7)
  for _ = 1, 2000 do
    local p, q = random_path(), random_path()
    local clean, base, dir = path.normalize(p), path.basename(p), path.dirname(p)
    check.equal(path.normalize(clean), clean)
    check.equal(path.is_absolute(clean), path.is_absolute(p))
    check.equal(path.dirname(p .. "/"), dir)
    check.equal(p:sub(1, #dir), dir)
    check.equal(path.relative_to(p, clean), ".")
    check.equal(path.relative_to(path.join(p, "x", "y"), p), "x/y")
    check.equal(path.join(p, q) == q, path.is_absolute(q))
    check.equal(path.absolute(p), path.normalize(path.join(path.absolute("."), p)))
    if base ~= p then
      check.equal(path.normalize(path.join(dir, base)), clean)
      check.equal(path.stem(p) .. (path.ext(p) == "" and "" or "." .. path.ext(p)), base)
    end
    local inside, rest = pcall(path.relative_to, p, q)
    if inside then
      check.equal(path.normalize(path.join(q, rest)), clean)
      assert(not ("/" .. rest .. "/"):find("/../", 1, true))
    end
  end
end

return T
