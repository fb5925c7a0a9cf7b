local check = require("check")
local eq, raises = check.equal, check.raises
local json = airsstack.json

local function again(text) return json.encode(json.decode(text)) end

local T = {}

function T.decodes_every_kind()
  local v = json.decode('{"s":"a\\n\\u00e9","n":-1.5e2,"t":true,"f":false,"z":null,"l":[1,null,3]}')
  eq(v.s, "a\né")
  eq(v.n, -150)
  eq(v.t, true)
  eq(v.f, false)
  eq(v.z, json.null)
  eq(#v.l, 3)
  eq(v.l[2], json.null)
  eq(v.absent, nil)
  eq(tostring(json.null), "null")
end

function T.encodes_compactly_with_sorted_keys()
  eq(json.encode({ b = 1, a = { true, "<&>" }, B = 0.5, [10] = 1, [9] = 2 }), '{"10":1,"9":2,"B":0.5,"a":[true,"<&>"],"b":1}')
  eq(json.encode({ { a = 1, b = 2 }, { a = 3, c = 4 }, { a = 5 } }), '[{"a":1,"b":2},{"a":3,"c":4},{"a":5}]')
  local alternating = '[{"a":{"x":1},"b":{"x":2,"y":3}},{"a":{"z":4},"b":{"x":5,"y":6}}]'
  eq(again(alternating), alternating)
  eq(json.encode(nil), "null")
  eq(json.encode(6 / 2), "3")
end

function T.encodes_prettily()
  eq(json.encode_pretty({ a = { 1 }, b = {}, c = json.array() }), '{\n  "a": [\n    1\n  ],\n  "b": {},\n  "c": []\n}\n')
end

function T.empty_arrays_and_objects_stay_apart()
  eq(again('{"a":[],"b":{}}'), '{"a":[],"b":{}}')
  eq(json.encode({}), "{}")
  local list = {}
  eq(json.array(list), list)
  eq(json.encode(list), "[]")
  local drained = json.decode("[1]")
  table.remove(drained)
  eq(json.encode(drained), "[]")
  raises("metatable already", json.array, setmetatable({}, {}))
end

function T.odd_tables_lose_nothing()
  eq(json.encode({ 1, nil, 3 }), "[1,null,3]")
  eq(json.encode({ 1, x = 2 }), '{"1":1,"x":2}')
  eq(json.encode({ [404] = "x" }), '{"404":"x"}')
  raises('both written "1"', json.encode, { 1, ["1"] = 2 })
  raises("not positions", json.encode, json.array({ x = 1 }))
  raises("boolean as a key", json.encode, { [true] = 1 })
end

function T.numbers_too_long_for_a_double_survive()
  for _, text in ipairs({ "9007199254740993", "-18446744073709551617", "1e999", "0.12345678901234567890123" }) do
    eq(tostring(json.decode(text)), text)
    eq(again("[" .. text .. "]"), "[" .. text .. "]")
  end
  local id = json.decode("9007199254740993")
  eq(id, json.decode("9007199254740993"))
  assert(id ~= json.decode("9007199254740995") and id > 2 ^ 53 and id < 1e16)
  eq("#" .. id, "#9007199254740993")
  eq(json.decode("9007199254740992"), 2 ^ 53)
  eq(json.decode("0.10000000000000001"), 0.1)
end

function T.refuses_what_json_cannot_say()
  local loop = { list = {} }
  loop.list[1] = loop
  raises('value["list"][1] as JSON: it is a cycle', json.encode, loop)
  raises("NaN", json.encode, { 0 / 0 })
  raises("infinite", json.encode, math.huge)
  raises('value["f"] as JSON: it is a function', json.encode, { f = print })
  local shared = { 1 }
  eq(json.encode({ shared, shared }), "[[1],[1]]")
end

function T.text_that_is_not_unicode()
  eq(json.encode("a\xffb"), '"a\u{fffd}b"')
  eq(json.decode('"\\ud83d\\ude00"'), "😀")
  eq(json.decode('"\\ud83d cut"'), "\u{fffd} cut")
  raises("line 1, column 5: the byte 0xe9 is not UTF-8", json.decode, '"caf\xe9"')
  raises("UTF-16", json.decode, "\xff\xfe{\0}\0")
end

function T.a_bom_and_crlf_change_nothing()
  eq(again('\u{feff}{\r\n  "a": [1]\r\n}\r\n'), '{"a":[1]}')
end

function T.the_last_duplicate_wins()
  eq(again('{"a":1,"a":2}'), '{"a":2}')
end

function T.errors_give_line_and_column()
  raises("json.decode: invalid JSON at line 2, column 8", json.decode, '{\n  "é": ?}')
  raises("line 1, column 4: the text ends", json.decode, "[1,")
  raises("line 1, column 1: the text ends", json.decode, "")
  raises("line 2, column 1: more text follows", json.decode, "{}\n{}")
  raises("line 1, column 3", json.decode, "[1,]")
  raises("string expected, got nil", json.decode)
end

function T.nesting_stops_at_a_thousand()
  local deepest = ("["):rep(1000) .. ("]"):rep(1000)
  eq(again(deepest), deepest)
  raises("column 1001: nested more than 1000", json.decode, ("["):rep(1e6))
  raises("nested more than 1000", json.encode, { json.decode(deepest) })
end

function T.null_cannot_be_patched()
  eq(type(getmetatable(json.null)), "string")
  getmetatable(json.decode("[]")).__jsontype = nil
  eq(again("[]"), "[]")
end

function T.is_metered()
  local run = airsstack.sandbox.run
  local text = "[" .. ('{"a":1},'):rep(1e5) .. "0]"
  raises("memory", run, { memory = "4MiB" }, function() json.decode(text) end)
  raises("instruction", run, { instructions = 1e5 }, function() json.decode(text) end)
  local doubling = {}
  for _ = 1, 60 do doubling = { doubling, doubling } end
  raises("instruction", run, { instructions = 1e5 }, function() json.encode(doubling) end)
end

return T
