package warden

import "golang.org/x/sys/unix"

func (w *Warden) handle(c *call) {
	var err error
	if c.domain, err = w.domains.of(c); err == nil {
		err = w.decide(c)
	}
	c.answer(err)
}

// decide puts each spelling of a call into one form. Package kernel lists the calls that come here.
func (w *Warden) decide(c *call) error {
	const follow, noFollow = 0, unix.AT_SYMLINK_NOFOLLOW
	switch w.names[int(c.number)] {
	case "openat":
		return w.open(c, c.int(0), 1, c.int(2), uint32(c.args[3]))
	case "open":
		return w.open(c, unix.AT_FDCWD, 0, c.int(1), uint32(c.args[2]))
	case "creat":
		return w.open(c, unix.AT_FDCWD, 0, unix.O_WRONLY|unix.O_CREAT|unix.O_TRUNC, uint32(c.args[1]))
	case "execve":
		return w.execute(c.name(0))
	case "umask":
		w.umaskChanged = true
		return errPass
	case "chdir", "fchdir":
		w.lastCwd = workingFolder{}
		return errPass

	case "mkdir":
		return w.makeFolder(c, c.name(0), uint32(c.args[1]))
	case "mkdirat":
		return w.makeFolder(c, c.nameAt(0), uint32(c.args[2]))
	case "mknod":
		return w.makeNode(c, c.name(0), uint32(c.args[1]))
	case "mknodat":
		return w.makeNode(c, c.nameAt(0), uint32(c.args[2]))
	case "symlink":
		return w.symlink(c, c.name(1))
	case "symlinkat":
		return w.symlink(c, c.nameAt(1))
	case "link":
		return w.link(c, c.name(0), c.name(1), 0)
	case "linkat":
		return w.link(c, c.nameAt(0), c.nameAt(2), c.int(4))
	case "rename":
		return w.rename(c, c.name(0), c.name(1), 0)
	case "renameat":
		return w.rename(c, c.nameAt(0), c.nameAt(2), 0)
	case "renameat2":
		return w.rename(c, c.nameAt(0), c.nameAt(2), uint(c.int(4)))
	case "unlink":
		return w.remove(c, c.name(0), 0)
	case "rmdir":
		return w.remove(c, c.name(0), unix.AT_REMOVEDIR)
	case "unlinkat":
		return w.remove(c, c.nameAt(0), c.int(2))

	case "chmod":
		return w.chmod(c, c.file(follow), c.args[1])
	case "fchmod":
		return w.chmod(c, c.openFile(), c.args[1])
	case "fchmodat":
		return w.chmod(c, c.fileAt(follow), c.args[2])
	case "fchmodat2":
		return w.chmod(c, c.fileAt(c.int(3)), c.args[2])
	case "chown":
		return w.chown(c, c.file(follow), c.int(1), c.int(2))
	case "lchown":
		return w.chown(c, c.file(noFollow), c.int(1), c.int(2))
	case "fchown":
		return w.chown(c, c.openFile(), c.int(1), c.int(2))
	case "fchownat":
		return w.chown(c, c.fileAt(c.int(4)), c.int(2), c.int(3))
	case "utime":
		return w.setTimes(c, c.file(follow), c.args[1], inSeconds)
	case "utimes":
		return w.setTimes(c, c.file(follow), c.args[1], inMicroseconds)
	case "futimesat":
		return w.setTimes(c, c.fileAt(follow), c.args[2], inMicroseconds)
	case "utimensat":
		return w.setTimes(c, c.fileAt(c.int(3)), c.args[2], readValue[[2]unix.Timespec])
	case "truncate":
		return w.truncate(c, c.file(follow), int64(c.args[1]))
	case "setxattr":
		return w.setAttribute(c, c.file(follow))
	case "lsetxattr":
		return w.setAttribute(c, c.file(noFollow))
	case "fsetxattr":
		return w.setAttribute(c, c.openFile())
	case "removexattr":
		return w.removeAttribute(c, c.file(follow))
	case "lremovexattr":
		return w.removeAttribute(c, c.file(noFollow))
	case "fremovexattr":
		return w.removeAttribute(c, c.openFile())

	case "getxattr":
		return w.getAttribute(c, c.file(follow))
	case "lgetxattr":
		return w.getAttribute(c, c.file(noFollow))
	case "listxattr":
		return w.listAttributes(c, c.file(follow))
	case "llistxattr":
		return w.listAttributes(c, c.file(noFollow))
	case "inotify_add_watch":
		return w.addWatch(c)

	case "setsid":
		return w.regroup(c, 0, 0)
	case "setpgid":
		return w.regroup(c, c.int(0), c.int(1))
	case "setpriority":
		return w.reschedule(c.int(0) == unix.PRIO_PROCESS, c.int(1))
	case "ioprio_set":
		return w.reschedule(c.int(0) == ioprioProcess, c.int(1))
	case "sched_setaffinity", "sched_setscheduler", "sched_setparam", "sched_setattr":
		return w.reschedule(true, c.int(0))

	case "landlock_restrict_self":
		return w.domains.enter(c)
	case "prlimit64":
		return readMark(c.int(0), c.args[2])

	case "socket":
		return w.socket(c.int(0), c.int(1), c.int(2))
	case "bind":
		return w.bind(c)
	case "listen":
		return w.listen(c)
	case "connect":
		return w.connect(c)
	case "shutdown":
		return shutdown(c)
	}
	return unix.ENOSYS
}
