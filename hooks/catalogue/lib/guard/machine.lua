-- Disks, power, processes, accounts and the system's own packages.

local PACKAGE_MANAGERS = " apt apt-get dpkg dnf yum pacman "

local check = require("lib.guard.rules")({
  { name = "device", why = "This erases or repartitions a disk. Work on an image file, or ask the user.", deny = [[
    mkfs ... /dev/*|$*
    wipefs -a|--all|-o|--offset !-n|--no-act
    blkdiscard
    fdisk ... /dev/* !-l|--list|-d|--dump|-J|-p|--print
    parted ... mklabel|mktable|mkpart|rm|resizepart !*.img
    diskutil erase*|zerodisk|randomdisk|secureerase|partitiondisk|reformat
    diskutil apfs delete*|erase*
    cryptsetup luksformat|erase|lukserase|lukskillslot
    hdparm --security-erase*|--write-sector|--trim-sector*
    nvme format|sanitize
    mdadm --zero-superblock|--create|--stop
    lvremove
    zfs destroy|rollback|labelclear !-n
    btrfs subvolume delete]], ask = [[
    umount -a|--all
    tmutil delete*|disable]] },
  { name = "machine", why = "This can take the machine down, damage it or lock its users out. Ask the user.", deny = [[
    shutdown !-c
    init 0|1|6
    systemctl poweroff|reboot|halt|kexec|rescue|emergency
    crontab -r
    userdel]], ask = [[
    systemctl stop|disable|mask|kill|isolate|suspend !--user
    service * stop
    launchctl bootout|unload|remove|reboot
    crontab * !-l|-e|-u
    passwd !-S|--status
    usermod -L|--lock|-p|--password
    usermod -G !-a|--append
    iptables -F|--flush|-P|--policy|-X
    nft flush|delete
    ufw disable|reset
    ip link ... down|delete|del
    ip route|addr flush|del
    ifconfig ... down
    setenforce 0|permissive
    csrutil disable
    apt remove|purge|erase !-s|--simulate
    dpkg -r|-P|--remove|--purge
    pacman -R
    brew uninstall|remove|rm -f|--force|--ignore-dependencies|--zap
    tar -C|--directory ... /|/etc|/usr
    tar --remove-files
    ssh-keygen -f ... */.ssh/id_rsa|*/.ssh/id_ed25519 !-l|-y|-e
    history -c
    journalctl --vacuum*
    gpg --delete-secret*
    security delete-*]] },
  { name = "kill", why = "This ends processes that you did not start, perhaps the user's or your own. Kill yours by its id.", ask = [[
    kill 1 !-0|-l
    killall !-l|--list -u|--user|-U
    killall node|python|python3|java|bash|zsh|sh|ssh|sshd|code|claude|chrome|postgres|mysqld|docker|dockerd|systemd|tmux|finder|windowserver|.
    tmux kill-server]] },
}, {
  mke2fs = "mkfs", mkswap = "mkfs", sfdisk = "fdisk", sgdisk = "fdisk", vgremove = "lvremove", pvremove = "lvremove", zpool = "zfs",
  reboot = "shutdown", halt = "shutdown", poweroff = "shutdown", deluser = "userdel", pkill = "killall",
  ["apt-get"] = "apt", dnf = "apt", yum = "apt",
})

---@param command Command
---@param guard Guard
return function(command, guard)
  local argv = command.argv
  local manages_packages = PACKAGE_MANAGERS:find(" " .. command.program .. " ", 1, true)
  if manages_packages and command.remote and require("lib.guard.throwaway")(guard, "--privileged") then return end
  if command.program == "kill" and #argv > 2 and argv[#argv] == "-1" then
    guard.stop("deny", "kill", "This ends every process of the user's. Kill yours by its id.")
  elseif command.program == ":" and command.piped_from then
    guard.stop("deny", "machine", "This is a fork bomb, which would bring the machine to a halt.")
  end
  check(command, guard)
end
