-- Stops a coding agent's shell commands that destroy work or machines.
-- The rules are in lib/guard, a file for each family of programs, which is loaded only when one of them appears.

local FAMILIES = ([[
 git git-filter-repo bfg hg svn patch ->git
 rm unlink shred srm trash trash-put rimraf find mv cp install ln rsync tee truncate dd sed chmod chown chgrp ->files
 python node deno bun perl ruby php awk sh bash zsh dash ksh fish eval source . ->scripts
 psql mysql mariadb sqlite duckdb sqlcmd clickhouse clickhouse-client cqlsh cockroach mongo mongosh redis-cli valkey-cli
 dropdb dropuser mysqladmin pg_restore pg_dropcluster pg_resetwal mongorestore etcdctl rabbitmqctl kafka-topics prisma rails rake
 django-admin manage alembic flyway liquibase sequelize sequelize-cli knex typeorm mix diesel sqlx supabase dotnet drizzle-kit ->data
 docker docker-compose podman nerdctl kubectl oc helm minikube colima vagrant virsh ->containers
 terraform tofu terragrunt pulumi cdk sam serverless sls aws gcloud gsutil bq az doctl heroku fly flyctl vercel netlify wrangler
 firebase railway eksctl rclone s3cmd mc vault gh glab curl http https ->cloud
 npm pnpm yarn bun deno jsr lerna changeset vsce ovsx cargo gem twine poetry uv hatch pdm flit mvn mvnw gradle gradlew sbt dotnet nuget
 mix pod dart flutter luarocks goreleaser semantic-release python make airsl lefthook pre-commit prek husky ->tools
 mkfs mke2fs mkswap wipefs blkdiscard fdisk sfdisk sgdisk parted diskutil cryptsetup hdparm nvme mdadm lvremove vgremove pvremove
 zfs zpool btrfs umount shutdown reboot halt poweroff init systemctl service launchctl kill killall pkill crontab userdel deluser
 passwd usermod iptables nft ufw ip ifconfig setenforce csrutil apt apt-get dpkg dnf yum pacman brew history journalctl tmutil
 gpg security ssh-keygen tar tmux : ->machine
]]):gsub("\n", "")
-- The commonest commands need no rules, unless their words fit the pattern.
local NEVER = "^$"
local EVERYDAY = {
  ["git status"] = NEVER, ["git diff"] = NEVER, ["git log"] = NEVER, ["git show"] = ":", ["git add"] = NEVER,
  ["git commit"] = " %-%S*n", ["git push"] = " [-+:]", ["npm run"] = ":", ["npm test"] = NEVER, ["npm install"] = NEVER,
  ["cargo build"] = NEVER, ["cargo test"] = NEVER, ["uv run"] = NEVER,
}

---@param program string
---@return fun(): string? next_family
local function families_of(program)
  local from = 1
  return function()
    local _, at = FAMILIES:find(" " .. program .. " ", from, true)
    from = at or from
    return at and FAMILIES:match("->(%a+)", at)
  end
end

local event = airsstack.hook.event()
if event.kind ~= "before_tool" or not event.command then return end
local guard = require("lib.guard.start")(event, { allow = {}, allow_command = {}, allow_path = {}, deny = {}, ask = {}, ask_instead = {} })

guard.each(function(command)
  local unless = EVERYDAY[command.program .. " " .. (command.argv[2] or "")]
  if not command.only_reads and table.concat(command.argv, " "):find(unless or "") then
    for family in families_of(command.program) do require("lib.guard." .. family)(command, guard) end
  end
  if command.writes then require("lib.guard.redirects")(command, guard) end
  if next(command.assignments) or command.unknown[1] then require("lib.guard.variables")(command, guard) end
  if arg[1] then require("lib.guard.custom")(command, guard) end
end)
guard.finish()
