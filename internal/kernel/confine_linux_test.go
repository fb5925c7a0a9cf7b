package kernel

import (
	"os"
	"os/exec"
	"testing"
)

// A link can take the place of a granted path after the survey, as when another hook plants one.
func TestAirslsOwnLayerFollowsNoLink(t *testing.T) {
	const labVariable = "AIRSL_TEST_LAB"
	support := Probe()
	if support.Landlock == 0 {
		t.Skip("this test needs Landlock")
	}
	dir := os.Getenv(labVariable)
	if dir == "" { // A process is confined for good, so it takes another.
		dir = scratch(t, map[string]string{"granted/file": "", "private/file": ""})
		if err := os.Symlink("private", dir+"/planted"); err != nil {
			t.Fatal(err)
		}
		confined := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		confined.Env = append(os.Environ(), labVariable+"="+dir)
		if output, err := confined.CombinedOutput(); err != nil {
			t.Errorf("%v: %s", err, output)
		}
		return
	}
	rules := []Rule{{Path: dir + "/granted", Rights: Read, Source: FromGrant}, {Path: dir + "/planted", Rights: Read, Source: FromGrant}}
	if err := ConfineProcess(Support{Landlock: support.Landlock}, Layer{Rules: rules}); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{"granted": true, "private": false} {
		if _, err := os.ReadFile(dir + "/" + name + "/file"); (err == nil) != want {
			t.Errorf("reading %s: %v", name, err)
		}
	}
}
