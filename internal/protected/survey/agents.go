package survey

import (
	"bytes"
	"io/fs"
	"os"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"airsl/internal/format/jsonc"
	"airsl/internal/hosts"
	"airsl/internal/paths"
)

// addAgentScripts protects the scripts that an agent's settings in one entry of dir name.
func (s survey) addAgentScripts(dir, entry string, tops []string) {
	for _, agent := range hosts.Agents() {
		settings := agent.Settings()
		for _, pattern := range settings.AllFiles() {
			if !strings.HasPrefix(pattern, entry+"/") {
				continue
			}
			files, _ := fs.Glob(os.DirFS(dir), pattern) // only a bad pattern fails
			for _, file := range files {
				for _, command := range commandsInSettings(paths.ReadText(paths.Join(dir, file)), settings) {
					s.addScripts(command, tops)
				}
			}
		}
	}
}

// commandsInSettings returns the commands at any depth of a settings file, up to its first mistake.
// Some agents allow comments there.
func commandsInSettings(text string, settings hosts.Settings) (commands []string) {
	standard := jsonc.Dialect{Comments: true}.Standardize([]byte(strings.TrimPrefix(text, "\uFEFF")))
	tokens := jsontext.NewDecoder(bytes.NewBuffer(standard), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	isCommand := false // of the next token
	for {
		token, err := tokens.ReadToken()
		if err != nil {
			return commands
		}
		isString := token.Kind() == '"'
		if isString && isCommand {
			commands = append(commands, token.String())
		}
		container, tokensSoFar := tokens.StackIndex(tokens.StackDepth())
		isKey := isString && container == '{' && tokensSoFar%2 == 1
		isCommand = isKey && settings.IsCommandKey(token.String())
	}
}
