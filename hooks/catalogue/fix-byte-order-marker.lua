local upstream = arg[1] and require("lib.options")({ upstream = false }).upstream

-- Without the mark, the Windows programs that read these take them for another encoding.
local NEEDS_MARK = "**/*.{ps1,psm1,psd1,sln,iss,nsi,nsh,ahk}"

---@param file airsstack.file
---@return boolean
local function spares(file) return airsstack.glob.match(NEEDS_MARK, file.path:lower()) or file.editorconfig().charset == "utf-8-bom" end

for _, file in ipairs(airsstack.hook.files()) do
  if (file.kind == "file" or file.kind == "executable") and file.read(0, 3) == "\u{FEFF}" then
    require("lib.text").rewrite(file, { fix = function(text) return text:sub(4) end, spares = spares, upstream = upstream })
  end
end
