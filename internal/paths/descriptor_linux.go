package paths

import (
	"os"
	"strconv"
)

// OfDescriptor returns the path of an open file.
func OfDescriptor(file *os.File) (string, error) {
	return os.Readlink("/proc/self/fd/" + strconv.Itoa(int(file.Fd())))
}
