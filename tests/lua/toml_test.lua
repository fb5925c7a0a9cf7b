local check = require("check")
local eq, raises = check.equal, check.raises
local json, toml = airsstack.json, airsstack.toml

local function as_json(text) return json.encode(toml.decode(text)) end

local T = {}

function T.decodes_every_kind()
  eq(as_json('s = "é"\nn = [0x10, 1.5]\ne = []\n[t]\na.b = true\n[[l]]\n[[l]]\nx = {}'),
    '{"e":[],"l":[{},{"x":{}}],"n":[16,1.5],"s":"é","t":{"a":{"b":true}}}')
  eq(as_json(""), "{}")
  local special = toml.decode("a = -inf\nb = +inf\nc = -nan")
  assert(special.a == -math.huge and special.b == math.huge and special.c ~= special.c)
  eq(tostring(toml.decode("n = 9007199254740993").n), "9007199254740993")
end

function T.dates_are_text()
  eq(as_json("d = [2024-05-17 09:30:00.5+02:00, 2024-05-17T09:30:00, 2024-05-17, 09:30:00]"),
    '{"d":["2024-05-17T09:30:00.5+02:00","2024-05-17T09:30:00","2024-05-17","09:30:00"]}')
end

function T.a_bom_and_crlf_change_nothing()
  eq(as_json('\u{feff}a = """\r\nx\r\ny"""\r\nb = 1'), '{"a":"x\\ny","b":1}')
end

function T.errors_give_the_line()
  raises("toml.decode: invalid TOML at line 2, column 7", toml.decode, 'a = 1\n"é" = ?')
  raises("line 3", toml.decode, "a = 1\nb = 2\na = 3")
  raises("line 2", toml.decode, "[t]\n[t]")
  raises("line 2, column 5", toml.decode, "\nd = 2024-02-30")
  raises("line 1, column 9: the byte 0xe9", toml.decode, 'a = "caf\xe9"')
end

function T.errors_name_the_whole_character()
  for _, text in ipairs({ "a =\u{a0}1", "a\u{a0}= 1", "\u{a0}a = 1", "a = 1\u{a0}", "a = [1,\u{a0}2]", 'a = "\\\u{a0}"' }) do
    raises("U+00A0", toml.decode, text)
  end
  raises("U+201C '“' at start of value", toml.decode, "a = “x”")
end

function T.nesting_stops_at_a_thousand()
  assert(toml.decode("a = " .. ("["):rep(999) .. ("]"):rep(999)))
  raises("line 2, column 1: nested more than 1000", toml.decode, "\na = " .. ("["):rep(1000) .. ("]"):rep(1000))
  raises("nested more than 1000", toml.decode, "[" .. ("a."):rep(1000) .. "a]")
  raises("nested more than 1000", toml.decode, ("a."):rep(1e4) .. "a = 1")
  raises("nested more than 1000", toml.decode, "a = " .. ("["):rep(1e6))
end

function T.many_keys_take_linear_work()
  local lines = {}
  for i = 1, 5e4 do lines[i] = "k" .. i .. " = " .. i end
  local text = table.concat(lines, "\n")
  eq(airsstack.sandbox.run({ instructions = 2e6 }, function() return toml.decode(text) end).k50000, 5e4)
end

function T.is_metered()
  local text = ("[[t]]\n"):rep(1e5)
  raises("memory", airsstack.sandbox.run, { memory = "4MiB" }, function() toml.decode(text) end)
end

return T
