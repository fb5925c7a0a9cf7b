package tests

import (
	"errors"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
)

// Under "go test -race" the program is built with the race detector too. A race ends the process in which
// it happens, and its report fails the whole run, even if the test expected that process to fail.

func isRaceBuild() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

func raceFolder() string { return filepath.Join(binaries, "races") }

func setUpRaceBuild() (err error) {
	airsl, err = build(".", "airsl", "1", "-race")
	buildWithCgo = func() (string, error) { return airsl, nil }
	const everyoneWrites = 0o777 | os.ModeSticky
	return errors.Join(err, os.Mkdir(raceFolder(), 0o700), os.Chmod(raceFolder(), everyoneWrites), os.Setenv("GORACE", raceOptions()))
}

// raceOptions also spare each process the second that the detector would wait at its exit.
func raceOptions() string {
	return "halt_on_error=1 atexit_sleep_ms=0 log_path=" + filepath.Join(raceFolder(), "report")
}

// raceEnv returns what a test must add to an environment that it makes from nothing.
func raceEnv() []string {
	if !isRaceBuild() {
		return nil
	}
	return []string{"GORACE=" + raceOptions()}
}

func raceReports() string {
	var reports strings.Builder
	files, _ := filepath.Glob(filepath.Join(raceFolder(), "*"))
	for _, file := range files {
		report, _ := os.ReadFile(file)
		reports.WriteString("airsl has a data race:\n" + string(report))
	}
	return reports.String()
}
