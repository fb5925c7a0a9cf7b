-- Tells by its name whether a file or folder holds credentials. Names are in lower case, since many disks ignore case.

local AT_HOME = "{.npmrc,.pypirc,.my.cnf,.s3cfg,.vault-token,.*_history,.docker{,/config.json},"
  .. ".config/{gh,gcloud,op,rclone}{,/**},.cargo/credentials*,.m2/settings.xml,"
  .. ".terraform.d/credentials*,.claude/.credentials.json,.codex/auth.json,.gemini/oauth_creds.json,"
  .. "library/keychains/**,{library,.config,.mozilla}/**/{login data,cookies,logins.json,key4.db}}"
local SYSTEM = "{etc/{shadow,gshadow,ssh/*_key,ssl/private/**},proc/*/environ,run/secrets/**,var/run/secrets/**}"
local PUBLIC = "**/{*.pub,.ssh/{config,known_hosts},.aws/config,{etc/ssl/certs,etc/apt/keyrings,etc/apt/trusted.gpg.d,usr/share/keyrings}/**,{testdata,fixtures}/**}"

---@param file string absolute
---@param guard Guard
---@return boolean
return function(file, guard)
  local match, name = airsstack.glob.match, airsstack.path.normalize(file):lower()
  local at_home = name:sub(1, #guard.home + 1) == guard.home:lower() .. "/" and name:sub(#guard.home + 2)
  name = name:sub(2)
  local is_named = airsstack.secrets.is_credential_path(name) or match(SYSTEM, name) or at_home and match(AT_HOME, at_home)
  return is_named and not match(PUBLIC, name)
end
