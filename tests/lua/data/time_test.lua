local check = require("check")
local eq, fails = check.eq, check.fails
local time = airsstack.time

local may17 = 1715938200 -- 2024-05-17T09:30:00Z

local T = {}

function T.clocks()
  eq(math.type(time.now()), "integer")
  assert(math.abs(time.now() - os.time()) < 60)
  local before = time.monotonic()
  for _ = 1, 1e4 do end
  assert(time.monotonic() > before)
end

function T.format()
  eq(time.format(may17), "2024-05-17T09:30:00Z")
  eq(time.format(-0.5), "1969-12-31T23:59:59Z")
  eq(time.format(may17 + 0.9), "2024-05-17T09:30:00Z")
  eq(time.format(may17, "%a %-d %b %Y, %H:%M %z é%%"), "Fri 17 May 2024, 09:30 +0000 é%")
  fails("outside the years", time.format, may17 * 1000)
  fails("outside the years", time.format, 0 / 0)
end

function T.parses_rfc_3339()
  for _, text in ipairs({
    "2024-05-17T09:30:00Z", "2024-05-17t09:30:00.9z", "2024-05-17 11:30:00+02:00", "2024-05-17T11:30:00+02:00[Europe/Paris]",
  }) do
    eq(time.parse(text), may17)
  end
end

function T.parses_by_a_format()
  eq(time.parse("2024-05-17", "%F"), may17 - 34200)
  eq(time.parse("17/5/2024 05:30 -0400", "%-d/%-m/%Y %R %z"), may17)
  eq(time.parse("Fri, 17 May 2024 09:30:00 GMT", "%a, %d %b %Y %T %Z"), may17)
  eq(time.parse("2024-05-17 09:30 UTC.", "%F %R %Q."), may17)
  eq(time.parse("1715938200", "%s"), may17)
  eq(time.parse("2024-02-29", "%F"), time.parse("2024 060", "%Y %j"))
end

function T.never_guesses()
  fails("day out of range", time.parse, "2023-02-29T00:00:00Z")
  fails("day out of range", time.parse, "2023-02-29", "%F")
  fails("day out of range", time.parse, "2023 366", "%Y %j")
  fails("EST names no one offset", time.parse, "09:30 EST", "%R %Z")
  fails("character 20: expected RFC 3339", time.parse, "2024-05-17T09:30:00")
  fails("unknown time zone", time.parse, "2024-05-17T09:30:00[Mars/Olympus]")
  fails("unknown time zone", time.parse, "2024-05-17T09:30:00[Local]")
end

function T.errors_give_the_position()
  fails('time.parse: invalid time "2024-05/17" at character 8', time.parse, "2024-05/17")
  fails("at character 9", time.parse, "2024-05-xx", "%Y-%m-%d")
  fails("at character 11", time.parse, "2024-05-17 more", "%F")
  fails("at most 512 bytes", time.parse, ("1"):rep(1e5))
end

return T
