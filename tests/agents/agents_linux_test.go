package agents

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"airsl/internal/hosts"
	"airsl/internal/need"
)

const madeUpKey = "made-up-key"

func madeUpToken() string { return "ghp_" + strings.Repeat("aB3dE6gH9", 4) }

// An agent is how one coding agent is started offline, and how its model calls tools.
type agent struct {
	name hosts.Name
	// start writes the user's settings, and returns the arguments and variables for one turn.
	start func(p *project, modelURL, prompt string) (args, env []string)
	// shell runs a command, in a folder if one is given.
	shell  func(command, folder string) step
	create func(path, content string) step
	// read is nil for an agent that reads through its shell.
	read func(path string) step
}

var agents = []agent{
	{
		name: hosts.Claude,
		start: func(p *project, modelURL, prompt string) (args, env []string) {
			args = []string{"-p", prompt, "--permission-mode", "manual"}
			if p.sandboxed {
				p.write(p.home+"/.claude/settings.json", encode(object{
					"sandbox": object{"enabled": true, "allowUnsandboxedCommands": false, "failIfUnavailable": true},
				}))
			}
			if !p.needsApproval {
				args = append(args, "--allowedTools", "Bash,Read,Write")
			}
			return args, []string{
				"ANTHROPIC_BASE_URL=" + modelURL, "ANTHROPIC_API_KEY=" + madeUpKey, "CLAUDE_CODE_TMPDIR=" + p.temp,
				"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_AUTOUPDATER=1",
			}
		},
		shell:  func(command, folder string) step { return step{"Bash", object{"command": cd(folder, command)}} },
		create: func(path, content string) step { return step{"Write", object{"file_path": path, "content": content}} },
		read:   func(path string) step { return step{"Read", object{"file_path": path}} },
	},
	{
		name: hosts.Codex,
		start: func(p *project, modelURL, prompt string) (args, env []string) {
			mode := "danger-full-access"
			if p.sandboxed {
				mode = "workspace-write"
			}
			p.write(p.home+"/.codex/config.toml", fmt.Sprintf(`
				model_provider = "mock"
				check_for_update_on_startup = false
				sandbox_mode = %q
				sandbox_workspace_write.writable_roots = [%q] # or else it could not commit
				analytics.enabled = false
				feedback.enabled = false
				features = { plugins = false, apps = false, api_key_model_discovery = false, daemon_auto_start = false }
				model_providers.mock = { name = "mock", base_url = "%s/v1", env_key = "MOCK_KEY", wire_api = "responses" }
				projects.%q.trust_level = "trusted"`, mode, p.at(".git"), modelURL, p.root))
			return []string{"exec", "--dangerously-bypass-hook-trust", prompt}, []string{"MOCK_KEY=" + madeUpKey}
		},
		shell: func(command, folder string) step {
			return fromJavaScript("exec_command", withFolder(object{"cmd": command, "login": false}, "workdir", folder))
		},
		create: func(path, content string) step {
			added := strings.ReplaceAll("\n"+strings.TrimSuffix(content, "\n"), "\n", "\n+")
			return fromJavaScript("apply_patch", "*** Begin Patch\n*** Add File: "+path+added+"\n*** End Patch\n")
		},
	},
	{
		name: hosts.Copilot,
		start: func(_ *project, modelURL, prompt string) (args, env []string) {
			return []string{"-p", prompt, "--allow-all-tools", "--allow-all-paths"}, []string{
				"COPILOT_PROVIDER_BASE_URL=" + modelURL + "/v1", "COPILOT_PROVIDER_API_KEY=" + madeUpKey, "COPILOT_MODEL=mock",
				"COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "COPILOT_ALLOW_ALL=true",
				"XDG_CACHE_HOME=" + sharedCache(), // It unpacks itself there.
			}
		},
		shell: func(command, folder string) step {
			return step{"bash", object{"command": cd(folder, command), "description": "a step"}}
		},
		create: func(path, content string) step { return step{"create", object{"path": path, "file_text": content}} },
		read:   func(path string) step { return step{"view", object{"path": path}} },
	},
	{
		name: hosts.Gemini,
		start: func(p *project, modelURL, prompt string) (args, env []string) {
			p.writeOfflineSettings(".gemini", "gemini-api-key")
			args = []string{"-m", "gemini-2.5-pro", "-p", prompt}
			if !p.needsApproval {
				args = append(args, "--yolo")
			}
			return args, []string{"GOOGLE_GEMINI_BASE_URL=" + modelURL, "GEMINI_API_KEY=" + madeUpKey, "GEMINI_CLI_NO_RELAUNCH=true"}
		},
		shell: func(command, folder string) step {
			return step{"run_shell_command", withFolder(object{"command": command}, "dir_path", folder)}
		},
		create: writeFile, read: readFile,
	},
	{
		name: hosts.Qwen,
		start: func(p *project, modelURL, prompt string) (args, env []string) {
			p.writeOfflineSettings(".qwen", "openai")
			return []string{"--yolo", "-p", prompt}, []string{"OPENAI_BASE_URL=" + modelURL + "/v1", "OPENAI_API_KEY=" + madeUpKey, "OPENAI_MODEL=mock"}
		},
		shell: func(command, folder string) step {
			return step{"run_shell_command", withFolder(object{"command": command, "is_background": false}, "directory", folder)}
		},
		create: writeFile, read: readFile,
	},
}

func cd(folder, command string) string {
	if folder == "" {
		return command
	}
	return fmt.Sprintf("(cd '%s' && %s)", folder, command)
}

func withFolder(input object, key, folder string) object {
	if folder != "" {
		input[key] = folder
	}
	return input
}

// fromJavaScript calls a tool as Codex's default model does.
func fromJavaScript(tool string, input any) step {
	return step{"exec", fmt.Sprintf("text(await tools.%s(%s))", tool, encode(input))}
}

func writeFile(path, content string) step {
	return step{"write_file", object{"file_path": path, "content": content}}
}

func readFile(path string) step { return step{"read_file", object{"file_path": path}} }

// writeOfflineSettings serves Gemini CLI, and Qwen Code, which grew out of it.
func (p *project) writeOfflineSettings(folder, auth string) {
	p.write(filepath.Join(p.home, folder, "trustedFolders.json"), encode(object{p.root: "TRUST_FOLDER"}))
	p.write(filepath.Join(p.home, folder, "settings.json"), encode(object{
		"security":  object{"auth": object{"selectedType": auth}, "folderTrust": object{"enabled": true}, "toolSandboxing": p.sandboxed},
		"telemetry": object{"enabled": false},
		"privacy":   object{"usageStatisticsEnabled": false},
		"model":     object{"disableLoopDetection": true, "skipLoopDetection": true},
		"memory":    object{"enableManagedAutoMemory": false, "enableManagedAutoDream": false},
		"general":   object{"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
	}))
}

// sharedCache lasts for all the tests, and spares the agents seconds at each start.
func sharedCache() string { return filepath.Join(os.Getenv(builtVariable), "cache") }

func (a agent) program() string { return filepath.Join(os.Getenv(agentsVariable), string(a.name)) }

// forEachAgent gives each agent a new project. They are heavy, so they take turns.
func forEachAgent(t *testing.T, test func(*testing.T, *project)) {
	for _, a := range agents {
		forAgent(t, a.name, test)
	}
}

func forAgent(t *testing.T, name hosts.Name, test func(*testing.T, *project)) {
	a := agents[slices.IndexFunc(agents, func(a agent) bool { return a.name == name })]
	t.Run(string(name), func(t *testing.T) {
		if missing != "" {
			need.Missing(t, missing)
		}
		if notIsolated != nil {
			t.Skip(notIsolated)
		}
		need.Program(t, a.program())
		test(t, newProject(t, a))
	})
}
