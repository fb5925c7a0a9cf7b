package tests

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func examplesFolder() string { return filepath.Join(projectRoot, "hooks", "examples") }

func TestExamplesInstallAndRun(t *testing.T) {
	t.Parallel()
	r := newStagedRepo(t, map[string]string{"words.txt": "b\na\n"})
	if err := os.CopyFS(r.dir, os.DirFS(examplesFolder())); err != nil {
		t.Fatal(err)
	}
	r.refuses(`airsl install; git checkout -qb SHOP-42-cart; git commit -m "Add words"`, "must name SHOP-42")
	r.sh(`git commit -m "Add words for SHOP-42"`)
	r.run("git", "show", "HEAD:words.txt").wantOutput(t, "a\nb\n")
}

func TestDeployConfigExampleMergesRecordsAndReplacesLists(t *testing.T) {
	t.Parallel()
	const want = `{"environment":"production","log":{"format":"json","level":"warn"},"regions":["eu-west","us-east"],"replicas":6,"replicas_per_region":3}`
	got := airslIn(t, examplesFolder(), "", "run", "--policy", "pure", "deploy-config.lua", "production")
	if strings.Join(strings.Fields(got.stdout), "") != want {
		t.Error(got.stdout, got.stderr)
	}
}

func TestNotifyExampleSendsNothingOfTheConversation(t *testing.T) {
	t.Parallel()
	posted := make(chan string, 1)
	webhook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		posted <- string(body)
	}))
	defer webhook.Close()
	cmd := exec.Command(airsl, "run", "--host", "claude", "--allow-env", "NOTIFY_URL", "--allow-net", webhook.Listener.Addr().String(), "notify.lua")
	cmd.Dir, cmd.Env = examplesFolder(), []string{"NOTIFY_URL=" + webhook.URL}
	cmd.Stdin = strings.NewReader(`{"hook_event_name": "Stop", "cwd": "/home/me/shop", "last_assistant_message": "private"}`)
	if got := finish(t, cmd); len(posted) == 0 || <-posted != `{"text":"claude has finished in shop"}` {
		t.Errorf("the webhook did not get the line: %s", got.stderr)
	}
}
