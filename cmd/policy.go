package cmd

import (
	"fmt"

	"airsl/ceilings"
	"airsl/grants"
	"airsl/preset"
)

// PolicyFlags are the flags that choose a policy. Lists have no separator, since
// a path may hold a comma.
type PolicyFlags struct {
	Policy            preset.Name        `group:"Policy" placeholder:"NAME" help:"The preset to start from: trusted, confined (the default) or pure."`
	Config            *string            `group:"Policy" placeholder:"FILE" help:"Take the policy from a TOML file. Flags add to its grants and override the rest."`
	Sandbox           preset.Sandbox     `group:"Policy" placeholder:"MODE" help:"The kernel layer: auto (the default), required or off."`
	AllowRead         []string           `group:"Grants" sep:"none" placeholder:"PATH" help:"Read a file or folder."`
	AllowWrite        []string           `group:"Grants" sep:"none" placeholder:"PATH" help:"Write a file or folder. It does not imply reading."`
	AllowExec         []string           `group:"Grants" sep:"none" placeholder:"PROGRAM" help:"Start a program, or * for any."`
	AllowEnv          []string           `group:"Grants" sep:"none" placeholder:"NAME" help:"Read and set a variable, or * for any."`
	AllowNet          []string           `group:"Grants" sep:"none" placeholder:"HOST[:PORT]" help:"Send HTTP and HTTPS requests to a host, or * for any."`
	AllowChildSockets bool               `group:"Grants" help:"Let child processes open sockets, to anywhere."`
	AllowAccess       []string           `group:"Grants" sep:"none" placeholder:"NAME" help:"Under pure, use stdin, stdout, stderr, clock, cwd, require or zones."`
	Embed             []string           `group:"Grants" sep:"none" placeholder:"PATH" help:"A file or folder, relative to the script, that embed may read."`
	MemoryLimit       *ceilings.Size     `group:"Ceilings" placeholder:"SIZE" help:"The most memory, such as 64MiB, or none."`
	InstructionLimit  *ceilings.Count    `group:"Ceilings" placeholder:"N" help:"The most Lua instructions, such as 100M, or none."`
	Timeout           *ceilings.Duration `group:"Ceilings" placeholder:"DURATION" help:"The longest run, such as 30s, or none."`
}

// Resolve returns the policy that the flags, over their config file, describe for
// a script in scriptDir.
func (f PolicyFlags) Resolve(scriptDir string) (preset.Policy, error) {
	spec, err := f.Spec()
	if err != nil {
		return preset.Policy{}, err
	}
	return spec.Resolve(scriptDir)
}

// Spec returns the flags over their config file, with nothing resolved yet.
func (f PolicyFlags) Spec() (preset.Spec, error) {
	access, err := preset.ParseAccess(f.AllowAccess)
	if err != nil {
		return preset.Spec{}, fmt.Errorf("%s: %w", grants.AccessFlag, err)
	}
	spec := preset.Spec{
		Preset: f.Policy,
		Grants: grants.Request{
			Read: f.AllowRead, Write: f.AllowWrite, Exec: f.AllowExec, Env: f.AllowEnv,
			Net: f.AllowNet, Embed: f.Embed, Access: access, ChildSockets: f.AllowChildSockets,
		},
		Memory:       f.MemoryLimit,
		Instructions: f.InstructionLimit,
		Timeout:      f.Timeout,
		Sandbox:      f.Sandbox,
	}
	if f.Config == nil {
		return spec, nil
	}
	config, err := preset.LoadConfig(*f.Config)
	if err != nil {
		return preset.Spec{}, err
	}
	return spec.Over(config.Anchored()), nil
}
