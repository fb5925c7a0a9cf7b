package mirror

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"io"
	"maps"
	"slices"
	"strings"
)

// zipOf returns a zip archive of files, each under prefix.
func zipOf(prefix string, files map[string]string) string {
	var out strings.Builder
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file, err := archive.Create(prefix + name)
		must(err)
		_, err = io.WriteString(file, files[name])
		must(err)
	}
	must(archive.Close())
	return out.String()
}

// tarballOf returns a gzipped tar archive of files, each under prefix.
func tarballOf(prefix string, files map[string]string) string {
	var out strings.Builder
	compressed := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressed)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		must(archive.WriteHeader(&tar.Header{Name: prefix + name, Mode: 0o755, Size: int64(len(files[name]))}))
		_, err := io.WriteString(archive, files[name])
		must(err)
	}
	must(archive.Close())
	must(compressed.Close())
	return out.String()
}

// must is for writes to memory, which fail only by a mistake in this package.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

// with returns a new map of files and more.
func with(files, more map[string]string) map[string]string {
	all := map[string]string{}
	maps.Copy(all, files)
	maps.Copy(all, more)
	return all
}
