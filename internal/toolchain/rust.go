package toolchain

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"airsl/internal/paths"
)

var rust = ecosystem{
	tools: []tool{
		{names: []string{"rustfmt"}},
		{
			names: []string{"cargo", "cargo-clippy", "rustc", "rustup"},
			reads: []string{
				"$CARGO_HOME/bin", "$CARGO_HOME/registry", "$CARGO_HOME/git/db", "$CARGO_HOME/git/checkouts",
				"$CARGO_HOME/config.toml", "$CARGO_HOME/config", "$PARENTS/clippy.toml", "$PARENTS/.clippy.toml",
			},
			variables: []string{"RUSTFLAGS", "RUSTDOCFLAGS", "CARGO_BUILD_TARGET", "CARGO_BUILD_JOBS", "CARGO_INCREMENTAL", "CC", "CXX"},
		},
	},
	starts: []string{"cargo", "rustc", "cc"},
	reads: []string{
		"$RUSTUP_HOME/settings.toml", "$RUSTUP_HOME/toolchains", "$PARENTS/rust-toolchain", "$PARENTS/rust-toolchain.toml",
		"$HOME/rustfmt.toml", "$HOME/.rustfmt.toml", "$XDG_CONFIG_HOME/rustfmt", "$PARENTS/rustfmt.toml", "$PARENTS/.rustfmt.toml",
	},
	variables: []string{"RUSTUP_HOME", "RUSTUP_TOOLCHAIN", "CARGO_HOME", "XDG_CONFIG_HOME"},
	adjust:    adjustRust,
	habits:    rustHabits,
}

func adjustRust(needs *Needs, location Location, _ []string) {
	needs.withhold(cargoCredentials()...)
	needs.Set = append(needs.Set, "RUSTUP_AUTO_INSTALL=0")
	if !location.mayWrite("target") {
		needs.Set = append(needs.Set, "CARGO_TARGET_DIR=$CACHE/cargo-target")
	}
}

func rustHabits() habits {
	return habits{
		store:       cargoHome() + "/registry",
		fetch:       "cargo fetch",
		probes:      below(cargoHome(), ".package-cache", ".package-cache-mutate", ".global-cache", ".global-cache-journal"),
		credentials: cargoCredentials(),
	}
}

// cargoCredentials returns the files in which cargo finds this user's tokens.
func cargoCredentials() []string {
	type registry struct{ Token string }
	type settings struct {
		Registry   registry
		Registries map[string]registry
	}
	names := []string{"credentials.toml", "credentials"}
	for _, name := range [...]string{"config.toml", "config"} {
		config := readTOML[settings](cargoHome(), name)
		registries := append(slices.Collect(maps.Values(config.Registries)), config.Registry)
		if slices.ContainsFunc(registries, func(r registry) bool { return r.Token != "" }) {
			names = append(names, name)
		}
	}
	return below(cargoHome(), names...)
}

func rustupHome() string { return folderFrom("RUSTUP_HOME", home()+"/.rustup") }
func cargoHome() string  { return folderFrom("CARGO_HOME", home()+"/.cargo") }

func rustup() manager {
	return manager{
		name:      "rustup",
		folders:   []string{rustupHome()},
		pins:      []string{"rust-toolchain", "rust-toolchain.toml"},
		variables: []string{"RUSTUP_HOME", "RUSTUP_TOOLCHAIN", "CARGO_HOME"},
	}
}

// rustfmtCall tells rustfmt what cargo and rustup would, for the files in one folder below dir.
func rustfmtCall(args []string, set map[string]string, dir, folder string) Call {
	call := Call{Dir: "."}
	given := slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "--edition") })
	if edition := crateEdition(ancestry(filepath.Join(dir, folder))); edition != "" && !given {
		call.Args = []string{"--edition=" + edition}
	}
	if toolchain := rustupOverride(dir); toolchain != "" && cmp.Or(set["RUSTUP_TOOLCHAIN"], os.Getenv("RUSTUP_TOOLCHAIN")) == "" {
		call.Set = []string{"RUSTUP_TOOLCHAIN=" + toolchain}
	}
	return call
}

// manifest is what we read of a Cargo.toml.
type manifest struct {
	Package *struct {
		Edition   any    // a year, or a table that defers to the workspace
		Workspace string // its folder, if it is not one above
	}
	Workspace *struct {
		Package struct{ Edition string }
		Exclude []string
	}
}

func readManifest(dir string) manifest {
	return decodeTOML[manifest](readProjectFile(filepath.Join(dir, "Cargo.toml")))
}

// crateEdition returns the edition of the nearest crate in dirs, or "" if there is none or it names none.
func crateEdition(dirs []string) string {
	at := slices.IndexFunc(dirs, func(dir string) bool { return paths.Resolves(filepath.Join(dir, "Cargo.toml")) })
	if at < 0 {
		return ""
	}
	crate := dirs[at]
	own := readManifest(crate).Package
	if own == nil || own.Edition == nil {
		return ""
	}
	if year, ok := own.Edition.(string); ok {
		return year
	}
	for _, dir := range ancestry(filepath.Join(crate, own.Workspace)) {
		if workspace := readManifest(dir).Workspace; workspace != nil {
			return workspace.Package.Edition
		}
	}
	return ""
}

// rustupOverride returns the toolchain that "rustup override set" chose for dir.
// rustup goes by the path, which a snapshot does not share.
func rustupOverride(dir string) string {
	overrides := readTOML[struct{ Overrides map[string]string }](rustupHome(), "settings.toml").Overrides
	for _, dir := range ancestry(dir) {
		if overrides[dir] != "" || paths.Resolves(filepath.Join(dir, "rust-toolchain.toml")) || paths.Resolves(filepath.Join(dir, "rust-toolchain")) {
			return overrides[dir]
		}
	}
	return ""
}

func readTOML[T any](dir, name string) T {
	return decodeTOML[T](paths.ReadText(filepath.Join(dir, name)))
}

// decodeTOML takes a missing or broken file as empty. Judging it is up to the tool that owns it.
func decodeTOML[T any](text string) (decoded T) {
	_ = toml.Unmarshal([]byte(strings.TrimPrefix(text, "\ufeff")), &decoded)
	return decoded
}
