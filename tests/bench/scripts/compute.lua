-- Runs unchanged under airsl and C Lua. stdin gives the size of the job.
local n = tonumber(airsstack and airsstack.stdio.read() or io.read("a"))
local jobs = {}

function jobs.calls()
  local function leaves(depth)
    if depth == 0 then return 1 end
    return leaves(depth - 1) + leaves(depth - 1)
  end
  local total = 0
  for _ = 1, n // 100 do total = total + leaves(9) end
  return total
end

function jobs.tables()
  local total = 0
  for _ = 1, 10 do
    local records, groups = {}, {}
    for i = 1, n // 10 do records[i] = { id = i, score = i * 7919 % 10007, group = "g" .. i % 100 } end
    for _, record in ipairs(records) do
      groups[record.group] = groups[record.group] or {}
      table.insert(groups[record.group], record)
    end
    for _, group in pairs(groups) do
      table.sort(group, function(a, b) return a.score < b.score end)
      total = total + group[1].id
    end
  end
  return total
end

function jobs.closures()
  local function counter(count)
    return function()
      count = count + 1
      return count
    end
  end
  local total = 0
  for i = 1, n * 5 do total = total + counter(i)() end
  return total
end

function jobs.coroutines()
  local function upto(limit)
    return coroutine.wrap(function()
      for i = 1, limit do coroutine.yield(i) end
    end)
  end
  local total = 0
  for _ = 1, n // 20 do
    for i in upto(100) do total = total + i end
  end
  return total
end

print(jobs[arg[1]]())
