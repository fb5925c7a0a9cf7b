local check = require("check")
local eq, raises = check.equal, check.raises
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
  raises("1700000000000 seconds is outside the years 0 to 9999; if it counts milliseconds", time.format, 1700000000000)
  raises("outside the years", time.format, 0 / 0)
end

function T.formats_fractions()
  local spellings = "%f|%3f|%N|%.f|%.3f|%.6f|%.9f"
  eq(time.format(may17 + 0.12, spellings), "12|120|120000000|.12|.120|.120000|.120000000")
  eq(time.format(may17, spellings), "0|000|000000000||.000|.000000|.000000000")
  eq(time.format(1715938200.123, "%S%.3f"), "00.123")
  eq(time.format(1715938200.9999, "%S%.3f"), "00.999")
  eq(time.format(-0.25, "%T%.f"), "23:59:59.75")
end

function T.parses_fractions()
  for _, format in ipairs({ "%FT%T%.fZ", "%FT%T%.3fZ", "%FT%T.%fZ", "%FT%T.%3fZ", "%FT%T.%NZ" }) do
    eq(time.parse("2024-05-17T09:30:00.987Z", format), may17)
    eq(time.parse(time.format(may17 + 0.5, format), format), may17)
  end
  eq(time.parse("2024-05-17 09:30:00.", "%F %T%.f."), may17)
  raises("character 21: expected a value for %f", time.parse, "2024-05-17 09:30:00.", "%F %T.%f")
end

function T.refuses_unknown_conversions()
  for _, conversion in ipairs({ "%i", "%.3S", "%:Y", "%::::z", "%é", "%", "%-" }) do
    raises(('unknown conversion "%s"'):format(conversion), time.format, may17, "%Y " .. conversion)
    raises(('unknown conversion "%s"'):format(conversion), time.parse, "2024 1", "%Y " .. conversion)
  end
  raises("%Q is only for parsing", time.format, may17, "%Q")
  raises("more than 9 digits", time.format, may17, "%.10f")
end

function T.parses_what_it_formats()
  for _, format in ipairs({
    "%c", "%+", "%D %r", "%x %X", "%v %R", "%A %B %e %Y %l:%M %P", "%G-W%V-%u %k:%M", "%Y %U %w %R", "%C%y%m%d%H%M%S%z", "%F%t%T%:z%%",
  }) do
    for _, seconds in ipairs({ may17, 1704067200, 1727740740 }) do
      eq(time.parse(time.format(seconds, format), format), seconds)
    end
  end
end

function T.a_leap_second_is_the_second_before_it()
  local last = time.parse("2016-12-31T23:59:59Z")
  eq(time.parse("2016-12-31T23:59:60Z"), last)
  eq(time.parse("2016-12-31 23:59:60", "%F %T"), last)
  raises("second out of range", time.parse, "2016-12-31T23:59:61Z")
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
  eq(time.parse("2024-05-17 11:30 CEST +02:00", "%F %R %Z %:z"), may17)
  eq(time.parse("1715938200", "%s"), may17)
  eq(time.parse("2024-02-29", "%F"), time.parse("2024 060", "%Y %j"))
end

function T.named_zones()
  eq(time.parse("2024-05-17T11:30:00[Europe/Paris]"), may17)
  eq(time.parse("2024-05-17 18:30 Asia/Tokyo", "%F %R %Q"), may17)
  raises("denied", airsstack.sandbox.run, { access = {} }, function() time.parse("2024-05-17T18:30:00[Asia/Tokyo]") end)
end

function T.never_guesses()
  raises("day out of range", time.parse, "2023-02-29T00:00:00Z")
  raises("day out of range", time.parse, "2023-02-29", "%F")
  raises("day out of range", time.parse, "2023 366", "%Y %j")
  raises("EST names no one offset", time.parse, "2024 09:30 EST", "%Y %R %Z")
  raises("character 5: %Y is a year of four digits; %y reads", time.parse, "5/3/24", "%m/%d/%Y")
  raises("the format has no year", time.parse, "May 17 09:30", "%b %d %R")
  raises("character 20: expected RFC 3339", time.parse, "2024-05-17T09:30:00")
  raises("unknown time zone", time.parse, "2024-05-17T09:30:00[Mars/Olympus]")
  raises("unknown time zone", time.parse, "2024-05-17T09:30:00[Local]")
end

function T.errors_give_the_position()
  raises('time.parse: invalid time "2024-05/17" at character 8', time.parse, "2024-05/17")
  raises("at character 9", time.parse, "2024-05-xx", "%Y-%m-%d")
  raises("at character 6: expected a value for %m", time.parse, "2024-13-01", "%F")
  raises("at character 11", time.parse, "2024-05-17 more", "%F")
  raises("at most 512 bytes", time.parse, ("1"):rep(1e5))
end

return T
