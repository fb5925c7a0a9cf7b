package tests

import (
	"strings"
	"testing"
)

func TestAnExtensionUnderTrustedHoldsOnlyWhatItRequested(t *testing.T) {
	needKernel(t, withLandlock)
	inEveryWorld(t, func(w *world) {
		w.write(map[string]string{
			"home/secret": "secret", "work/own": "own", "work/.git/hooks/.keep": "",
			"ext/extension.toml": goodManifest + "[capabilities]\nproc.run = ['cat']\nfs.read = ['$W']\nfs.write = ['$W']\n",
			"ext/main.lua": `airsstack.ext.on("go", function()
				local function cat(name) return airsstack.proc.run({"cat", name}).stdout end
				return { cat("own"), cat("../home/secret"), (pcall(airsstack.fs.write, ".git/hooks/pre-commit", "")) }
			end)`,
		})
		cmd := w.command("work", w.airsl, "ext", "fire", "../ext", "go", "--policy", "trusted", "--var", "W="+w.path("work"))
		cmd.Stdin = strings.NewReader("{}")
		w.expect(finish(w, cmd), `["own","",false]`+"\n")
	})
}
