package git

import (
	"context"
	"os"
	"slices"
	"strings"

	"airsl/internal/paths"
)

// In a sparse checkout, a pull can add an entry where the user has an ignored file. git writes
// nothing there, and from then on takes the user's file for an edit of the pulled one.

// IsSparse reports whether dir lies in a sparse checkout. It starts no git in one that never was.
func IsSparse(dir string) bool {
	repo := Find(dir, os.Getenv)
	if repo.WorkTree == "" || !paths.Exists(repo.GitDir+"/info/sparse-checkout") {
		return false
	}
	answer, _ := aside{dir: dir, env: os.Environ()}.output(context.Background(), "", "config", "--type=bool", "--default=false", "core.sparseCheckout")
	return strings.TrimSpace(answer) != "false" // If git fails, it may be.
}

// SurelyTracks reports whether git tracks a file in dir, and it does not merely pass for tracked. If git fails, it does not.
func SurelyTracks(dir, file string) bool {
	tracked, _ := TrackedBelow(dir, []string{file})
	passesForTracked := IsSparse(dir) && len(UnstagedAmong(dir, tracked)) > 0
	return len(tracked) > 0 && !passesForTracked
}

// UnstagedAmong returns those of the tracked files, by their paths from dir, that may
// hold something else than the index does. If git fails, all may.
func UnstagedAmong(dir string, files []string) (unstaged []string) {
	present := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !paths.Exists(paths.Join(dir, file)) })
	records, err := listIndexed(dir, present, "-t", "--cached", "--modified")
	if err != nil {
		return present
	}
	for _, record := range records {
		tag, name, _ := strings.Cut(record, " ")
		isChanged, isSkipped := tag == "C", tag == "S"
		if isChanged || isSkipped {
			unstaged = append(unstaged, name)
		}
	}
	return unstaged
}
