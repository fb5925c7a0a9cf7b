package toolchain

import (
	"os"
	"path"
	"runtime"

	"airsl/internal/paths"
)

// java gets the downloaded packages of Maven, and not its settings, which hold passwords.
var java = ecosystem{
	tools: []tool{
		{names: []string{"java", "javac", "ktlint", "google-java-format", "checkstyle"}},
		{names: []string{"mvn", "mvnw"}, reads: []string{"$HOME/.m2/repository", "$HOME/.m2/wrapper"}},
	},
	starts:    []string{"java"},
	variables: []string{"JAVA_HOME"},
	habits: func() habits {
		return habits{credentials: below(home(), ".m2/settings.xml", ".m2/settings-security.xml", ".gradle/gradle.properties")}
	},
}

const jdkFolder = "/usr/lib/jvm"

// javaSettings returns the files that Linux distributions move from each JDK to /etc, and
// that it needs to start. The management folder beside them is left out: it may hold passwords.
func javaSettings() (places []string) {
	jdks, _ := os.ReadDir(jdkFolder)
	for _, jdk := range jdks {
		if !jdk.IsDir() {
			continue
		}
		file, err := paths.Real(path.Join(jdkFolder, jdk.Name(), "conf/security/java.security"))
		if err != nil || !paths.Within(file, "/etc") {
			continue
		}
		folder := path.Dir(path.Dir(file))
		for _, name := range [...]string{"security", "jvm-" + runtime.GOARCH + ".cfg", "jaxp.properties", "logging.properties", "net.properties"} {
			places = append(places, path.Join(folder, name))
		}
	}
	return places
}
