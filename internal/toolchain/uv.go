package toolchain

import (
	"os"
	"slices"

	"airsl/internal/paths"
)

// uv needs the user's settings even offline, since it takes a lock made with others for out of date.
var uv = tool{
	names:     []string{"uv", "uvx"},
	role:      wrapper,
	reads:     []string{"$XDG_CONFIG_HOME/uv/uv.toml", "$UV_PYTHON_INSTALL_DIR"},
	variables: append([]string{"XDG_CONFIG_HOME", "XDG_DATA_HOME", "UV_PYTHON_INSTALL_DIR", "UV_PYTHON", "UV_EXCLUDE_NEWER"}, uvIndexVariables[:]...),
}

var uvIndexVariables = [...]string{"UV_DEFAULT_INDEX", "UV_INDEX", "UV_INDEX_URL", "UV_EXTRA_INDEX_URL"}

func adjustUv(needs *Needs, location Location) {
	needs.withhold(uvLogins()...)
	needs.Env = slices.DeleteFunc(needs.Env, func(name string) bool {
		return slices.Contains(uvIndexVariables[:], name) && hasURLWithUser(os.Getenv(name))
	})
	if !location.mayWrite(".venv") { // "uv run" would install first
		needs.Set = append(needs.Set, "UV_NO_SYNC=1")
	}
	holdsPythons := func(writable string) bool { return paths.Within(realPath(uvPythons()), writable) }
	if !slices.ContainsFunc(location.Writable, holdsPythons) {
		needs.Set = append(needs.Set, "UV_PYTHON_DOWNLOADS=never")
	}
}

// uvLogins returns the user's uv.toml if a URL in it has a user, as that of a private index may.
func uvLogins() []string {
	if settings := configHome() + "/uv/uv.toml"; hasURLWithUser(paths.ReadText(settings)) {
		return []string{settings}
	}
	return nil
}

// uvPythons returns the folder of the Pythons that uv has downloaded.
func uvPythons() string { return folderFrom("UV_PYTHON_INSTALL_DIR", dataHome()+"/uv/python") }
