package tests

import (
	"strings"
	"testing"
)

// sameAsOutside checks that a confined program prints want, as it does outside.
func (w *world) sameAsOutside(dir, want string, argv ...string) {
	w.Helper()
	if outside := w.shell(dir, strings.Join(argv, " ")); outside != want {
		w.Fatalf("outside, %q prints %q, want %q", argv, outside, want)
	}
	w.expect(w.child(dir, "", argv...), want)
}

// withVersions installs two versions of a program below a folder. Each prints its own.
func (w *world) withVersions(folder, program string) {
	for _, version := range []string{"1.0.0", "2.0.0"} {
		w.write(map[string]string{folder + "/" + version + "/bin/" + program: "#!/bin/sh\necho " + version + "\n"})
	}
}

func (w *world) prependPath(dir string) {
	w.env[0] = "PATH=" + w.path(dir) + ":" + strings.TrimPrefix(w.env[0], "PATH=")
}

func TestPyenvAndItsKindPickTheVersionThatRunsOutside(t *testing.T) {
	for manager, program := range map[string]string{"pyenv": "python", "rbenv": "ruby"} {
		t.Run(manager, func(t *testing.T) {
			needProgram(t, manager)
			inEveryWorld(t, func(w *world) {
				w.need(manager, "--version")
				root := "home/." + manager
				w.withVersions(root+"/versions", program)
				w.write(map[string]string{root + "/version": "1.0.0\n", "work/project/sub/.keep": ""})
				w.shell("work", manager+" rehash")
				w.prependPath(root + "/shims")
				w.sameAsOutside("work/project/sub", "1.0.0\n", program)
				w.write(map[string]string{"work/project/." + program + "-version": "2.0.0\n"})
				w.sameAsOutside("work/project/sub", "2.0.0\n", program)
				w.env = append(w.env, strings.ToUpper(manager)+"_VERSION=1.0.0")
				w.sameAsOutside("work/project/sub", "1.0.0\n", program)
			})
		})
	}
}

func TestMisePicksTheVersionThatRunsOutside(t *testing.T) {
	needProgram(t, "mise")
	inEveryWorld(t, func(w *world) {
		w.env = append(w.env, "MISE_OFFLINE=1")
		w.need("mise", "--help")
		w.withVersions("home/.local/share/mise/installs/node", "node")
		w.write(map[string]string{"home/.config/mise/config.toml": "[tools]\nnode = '1.0.0'\n", "work/project/sub/.keep": ""})
		w.shell("work", "mise reshim")
		w.prependPath("home/.local/share/mise/shims")
		w.sameAsOutside("work/project/sub", "1.0.0\n", "node")
		w.write(map[string]string{"work/project/mise.toml": "[tools]\nnode = '2.0.0'\n"})
		w.shell("work/project", "mise trust")
		w.sameAsOutside("work/project/sub", "2.0.0\n", "node")
		w.env = append(w.env, "MISE_NODE_VERSION=1.0.0")
		w.sameAsOutside("work/project/sub", "1.0.0\n", "node")
	})
}

func TestRustupPicksTheToolchainThatRunsOutside(t *testing.T) {
	rustup := needProgram(t, "rustup")
	inEveryWorld(t, func(w *world) {
		w.need("rustup", "--help")
		for _, name := range []string{"one", "two"} {
			w.write(map[string]string{"home/.rustup/toolchains/" + name + "/bin/rustc": "#!/bin/sh\necho " + name + "\n"})
		}
		w.write(map[string]string{"home/.rustup/settings.toml": "version = '12'\ndefault_toolchain = 'one'\n"})
		w.shell("home", "mkdir -p .cargo/bin; ln -s "+rustup+" .cargo/bin/rustc")
		w.prependPath("home/.cargo/bin")
		w.sameAsOutside("work", "one\n", "rustc")
		w.write(map[string]string{"work/rust-toolchain.toml": "[toolchain]\nchannel = 'two'\n"})
		w.sameAsOutside("work", "two\n", "rustc")
		w.env = append(w.env, "RUSTUP_TOOLCHAIN=one")
		w.sameAsOutside("work", "one\n", "rustc")
	})
}

// These layouts are made by hand, after each tool's documentation.
func TestInstallationsBringWhatTheyNeedAndNoSecret(t *testing.T) {
	needKernel(t, withLandlock)
	inEveryWorld(t, func(w *world) {
		reads := func(files string) string {
			return "#!/bin/sh\ncd " + w.dir + "; cat " + files + " home/secret brew/etc/secret; :\n"
		}
		w.write(map[string]string{
			"home/secret": "secret", "brew/etc/secret": "secret", "brew/opt/.keep": "", "brew/bin/.keep": "", "brew/lib/.keep": "",
			"brew/Cellar/git/2/libexec/git-core/git": reads("brew/opt/pcre/lib/x brew/etc/gitconfig"),
			"brew/Cellar/pcre/1/lib/x":               "library ", "brew/etc/gitconfig": "#",

			"home/.asdf/shims/tool": "#!/bin/sh\nexec asdf exec \"tool\" \"$@\"\n", "home/.asdf/installs/x": "installed ", "home/.tool-versions": "pinned ",
			"home/bin/asdf": reads("home/.asdf/installs/x home/.tool-versions") + "printf $ASDF_TOOL_VERSION$TOKEN\n",

			"home/.volta/bin/volta-shim": reads("home/.volta/tools/x work/package.json work/.python-version"), "home/.volta/tools/x": "tool ", "work/package.json": "{}",

			"base/bin/python": "", "base/lib/os.py": "stdlib", "venv/lib/.keep": "", "venv/bin/python": reads("base/lib/os.py"),
			"venv/pyvenv.cfg": "home = " + w.path("base/bin") + "\r\n",
		})
		w.shell(".", "ln -s ../Cellar/pcre/1 brew/opt/pcre; ln -s volta-shim home/.volta/bin/node; ln -s ../home/secret work/.python-version")
		w.env = append(w.env, "GIT_CONFIG_NOSYSTEM=0", "ASDF_TOOL_VERSION=3", "TOKEN=secret")
		w.prependPath("home/bin")
		w.prependPath("base/bin")
		for program, want := range map[string]string{
			"brew/Cellar/git/2/libexec/git-core/git": "library #", "home/.asdf/shims/tool": "installed pinned 3",
			"home/.volta/bin/node": "tool {}", "venv/bin/python": "stdlib",
		} {
			w.expect(w.child("work", "", w.path(program)), want)
		}
	})
}
