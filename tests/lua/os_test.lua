local check = require("check")
local gives, raises = check.gives, check.raises

return {
  dates_format = function()
    gives("Fri Jan  2 00:00:00 1970", os.date("!%c", 86400))
    gives("2000-02-29 060", os.date("!%F %j", 951782400))
    raises("invalid conversion specifier '%q'", os.date, "%q")
  end,

  time_reverses_date = function()
    gives("1700000000", os.time(os.date("*t", 1700000000)))
  end,

  time_normalises_its_table = function()
    local date = { year = 2023, month = 14, day = 30 }
    os.time(date)
    gives("2024|3|1|12", date.year, date.month, date.day, date.hour)
    raises("field 'day' missing in date table", os.time, { year = 2023, month = 1 })
  end,
}
