package language

import (
	"runtime"
	"strconv"
)

// compilesModules leaves out tests, and the source of native modules, which is most of mypy and
// black. The installers compile all or nothing. A module that does not compile fails when it is imported.
const compilesModules = `
import compileall, os, sys
library, workers = sys.argv[1], int(sys.argv[2])
modules = []
for folder, subfolders, names in os.walk(library):
    subfolders[:] = set(subfolders) - {"test", "tests"}
    native = {name.split(".")[0] + ".py" for name in names if name.endswith(".so")}
    modules += [folder + "/" + name for name in set(names) - native if name.endswith(".py")]
for worker in range(workers):
    if os.fork() == 0:
        for module in modules[worker::workers]:
            compileall.compile_file(module, quiet=2)
        os._exit(0)
for worker in range(workers):
    os.wait()
`

// compileBytecode does now what a hook could not, since it may not write in its environment.
func compileBytecode(job Job) error {
	workers := strconv.Itoa(runtime.GOMAXPROCS(0))
	_, err := job.Run(Step{Name: "python", Args: []string{job.Interpreter.Path, "-I", "-S", "-c", compilesModules, job.Dir + "/lib", workers}})
	return err
}
