package tests

import (
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// plantLinks makes the folders "in" and "out", and every kind of link between them.
func plantLinks(w *world) {
	for _, name := range []string{"links.sh", "escape.lua"} {
		w.write(map[string]string{"hook/" + name: readFile(w, "testdata/files", name)})
	}
	w.shell("work", ". ../hook/links.sh")
}

// runOnFolder runs a script that may read and write one folder.
func runOnFolder(w *world, sandbox, folder, script string) result {
	return finish(w, w.command("work", w.airsl, "run", "--sandbox", sandbox, "--allow-read", folder, "--allow-write", folder, w.path("hook/"+script)))
}

func TestNoLinkLeavesAGrant(t *testing.T) {
	inEveryWorld(t, func(w *world) {
		plantLinks(w)
		for _, sandbox := range []string{"off", "auto"} {
			w.expect(runOnFolder(w, sandbox, "in", "escape.lua"), "refused 233\n")
		}
	})
}

// The script goes on until it has often seen both sides of the swap, so the test
// can't pass for want of a race.
const swapRaceScript = `
local fs, allowed, refused = airsstack.fs, 0, 0
local function attempt(fn, ...)
  local ok, result = pcall(fn, ...)
  if ok then allowed = allowed + 1 elseif result:find("denied") then refused = refused + 1 end
  return ok and result
end
while allowed < 1500 or refused < 1500 do
  assert(attempt(fs.read, "in/dir/config") ~= "secret", "read")
  assert(attempt(fs.read, "in/../in/dir/config") ~= "secret", "read by the slow path")
  assert(not attempt(fs.exists, "in/dir/marker"), "exists")
  assert(not table.concat(attempt(fs.list, "in/dir") or {}):find("marker"), "list")
  assert(not table.concat(attempt(fs.walk, "in") or {}):find("dir/marker"), "walk")
  attempt(fs.append, "in/dir/config", "")
  attempt(fs.write, "in/dir/written", "")
  attempt(fs.atomic_write, "in/dir/atomic", "")
  attempt(fs.mkdir, "in/dir/made")
  attempt(fs.rename, "in/dir/marker", "in/moved")
  attempt(fs.remove, "in/dir/marker")
  attempt(fs.remove, "in/dir/atomic")
end`

func TestALinkSwappedInALoopLeadsNowhere(t *testing.T) {
	inEveryWorld(t, func(w *world) {
		w.write(map[string]string{"hook/race.lua": swapRaceScript, "work/in/real/config": "", "work/out/config": "secret", "work/out/marker": ""})
		in := w.path("work/in/")
		w.check(os.Symlink("../out", in+"/link"))
		var done atomic.Bool
		var swapper sync.WaitGroup
		swapper.Go(func() {
			for !done.Load() {
				for _, name := range []string{"/real", "/link"} {
					// The script's mkdir may have taken the name meanwhile.
					if os.Rename(in+name, in+"/dir") != nil || os.Rename(in+"/dir", in+name) != nil {
						_ = os.RemoveAll(in + "/dir")
					}
				}
			}
		})
		defer swapper.Wait()
		defer done.Store(true)
		// With no kernel layer, nothing hides a fault in the Go checks.
		w.expect(runOnFolder(w, "off", "in", "race.lua"), "")
		if names := namesIn(w.T, w.path("work/out")); names != "config marker" {
			w.Errorf("the folder outside now holds %s", names)
		}
	})
}

func TestRemovingAGrantedFolderItself(t *testing.T) {
	needKernel(t, withLandlock, withSeccomp)
	inEveryWorld(t, func(w *world) {
		w.write(map[string]string{
			"work/dist/old": "", "beside/kept": "",
			"hook/rebuild.lua": `local fs = airsstack.fs
fs.remove_dir("dist") fs.mkdir("dist") fs.write("dist/new", "") print(table.unpack(fs.list("dist")))`,
			"hook/elsewhere.lua": `airsstack.fs.remove_dir("../beside")`,
		})
		w.expect(runOnFolder(w, "required", "dist", "rebuild.lua"), "new\n")

		// The kernel holds this one in place, which must cost it no content.
		if got := runOnFolder(w, "required", "../beside", "elsewhere.lua"); !strings.Contains(got.stderr, "folder itself takes --allow-write") {
			w.Errorf("exit %d, %s", got.code, got.stderr)
		}
		wantFileContent(w.T, w.path("beside/kept"), "")
	})
}
