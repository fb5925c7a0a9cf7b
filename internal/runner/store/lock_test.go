package store

import (
	"os"
	"strings"
	"testing"

	"airsl/internal/paths"
)

// lock writes the lock of a project that uses sources, and installs spec from each.
func (m *machine) lock(update bool, spec Spec, sources ...Source) error {
	_, err := WriteLock(m.Context(), m.options(), update, func(s *Store) (err error) {
		for _, src := range sources {
			if spec.Repo, err = s.Repo(m.Context(), src); err != nil {
				return err
			}
		}
		if spec.Language != "" {
			_, err = s.Environment(m.Context(), spec)
		}
		return err
	})
	return err
}

func (m *machine) lockText() string { return paths.ReadText(m.project + "/" + LockName) }

func TestEveryMachineInstallsTheLockedVersions(t *testing.T) {
	forEach(t, func(m *machine, i installer) {
		spec := i.fromRepo(m, "")
		check(m, m.lock(false, spec, spec.Repo.Source))
		locked := m.lockText()
		if !strings.Contains(locked, i.library("").Name+"@1.0.0") || !strings.Contains(locked, spec.Repo.Commit) || strings.Contains(locked, "tool@") {
			m.Fatalf("want the library and the commit alone in:\n%s", locked)
		}

		i.publish(m.Mirror, i.library("2.0.0"))
		m.forget()
		m.said = nil
		spec.Repo = m.fetch(spec.Repo.URL, "v1")
		wantEqual(m, "on another machine", m.output(m.install(spec), "tool"), "1.0.0")
		wantEqual(m, "it warned", m.hasSaid("warning"), false)
	}, uv, pip, npm)
}

func TestOnlyAnUpdateChangesWhatIsLocked(t *testing.T) {
	m := uv.newMachine(t)
	spec := uv.fromRegistry()
	check(t, m.lock(false, spec))
	locked := m.lockText()
	m.Wheel(uv.library("2.0.0"))
	m.forget()
	check(t, m.lock(false, spec))
	wantEqual(t, "the lock", m.lockText(), locked)

	check(t, m.lock(true, spec))
	wantEqual(t, "after an update", m.output(m.install(spec), "tool"), "2.0.0")
	wantEqual(t, "what the update left", len(m.entries(updatesFolder)), 0)

	locked = m.lockText()
	spec.Packages = []string{"absent"}
	wantError(t, m.lock(false, spec), "absent")
	wantEqual(t, "the lock after a failure", m.lockText(), locked)
	check(t, m.lock(false, Spec{}))
	wantEqual(t, "it keeps what is not used", strings.Contains(m.lockText(), "tool"), false)
}

func TestALockHoldsABranchAndRefusesAMovedTag(t *testing.T) {
	m := newMachine(t)
	url := m.Repo("hooks", map[string]string{"a": "first"}, "v1")
	branch, tag := Source{URL: url, Rev: "main"}, Source{URL: url, Rev: "v1"}
	check(t, m.lock(false, Spec{}, branch, tag))
	m.Repo("hooks", map[string]string{"a": "second"}, "v1")
	m.forget()

	wantEqual(t, "the branch", m.read(m.fetch(url, "main"), "a"), "first")
	wantError(t, m.fetchError(url, "v1"), "the tag has moved: "+LockName)
	wantError(t, m.lock(true, Spec{}, tag), "the tag has moved: "+LockName)

	// Nor may a lock put another commit behind a tag that the store has.
	locked := m.lockText()
	check(t, m.lock(true, Spec{}, branch))
	wantEqual(t, "the branch after an update", m.read(m.fetch(url, "main"), "a"), "second")
	m.fetch(url, "v1")
	m.write(m.project+"/"+LockName, locked)
	wantError(t, m.fetchError(url, "v1"), "the tag has moved: "+LockName)
}

func TestWhatTheLockLacksIsInstalledWithAWarning(t *testing.T) {
	m := uv.newMachine(t)
	m.write(m.project+"/"+LockName, "\ufeffversion = 1\r\n")
	m.install(uv.fromRepo(m, ""))
	for _, what := range []string{"lacks https://", "lacks the packages of"} {
		wantEqual(t, "a warning that it "+what, m.hasSaid(what), true)
	}
}

func TestABadLockIsRefusedWithItsLine(t *testing.T) {
	const repo = "[[repo]]\nurl = 'u'\nrev = 'r'\ncommit = '0123456789012345678901234567890123456789'\n"
	for text, want := range map[string]string{
		"":                               `airsl.lock:1: "version" is missing`,
		"added = 1\nversion = 2":         "airsl.lock:2: version: this airsl reads only version 1",
		"version = 1\n<<<<<<< HEAD":      "airsl.lock:2:",
		"version = 1\n" + repo + "x = 1": "airsl.lock:6:",
		"version = 1\n" + repo + repo:    "airsl.lock:6: repo: it repeats",
		"version = 1\n[[repo]]\nurl = 'u'\nrev = 'r'\ncommit = '--upload-pack=x'":       "airsl.lock:5: repo.commit",
		"version = 1\n[[environment]]\nlanguage = 'python'\ninstalls = ['-r@x']":        "airsl.lock:4: environment.installs",
		"version = 1\n[[environment]]\nlanguage = 'python'\ninstalls = ['a@1 --index']": "airsl.lock:4: environment.installs",
		"version = 1\n" + strings.Repeat("#", int(maxLockSize)):                         "larger than 1MiB",
	} {
		dir := t.TempDir()
		check(t, os.WriteFile(dir+"/"+LockName, []byte(text), 0o644))
		_, err := ReadLock(dir)
		wantError(t, err, want)
	}

	dir := t.TempDir()
	check(t, os.WriteFile(dir+"/other", []byte("version = 1"), 0o644), os.Symlink("other", dir+"/"+LockName))
	_, err := ReadLock(dir)
	wantError(t, err, "not a regular file")
}
