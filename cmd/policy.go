package cmd

import "airsl/preset"

// PolicyFlags are the flags that choose a policy.
type PolicyFlags struct {
	preset.Spec
	Config *string `name:"config" group:"Policy" once:"" placeholder:"FILE" help:"Take the policy from a TOML file. Flags add to its grants and override the rest."`
}

// Resolve returns the policy that the flags, over their config file, describe for
// a script in scriptDir.
func (f PolicyFlags) Resolve(scriptDir string) (preset.Policy, error) {
	spec, err := f.overConfig()
	if err != nil {
		return preset.Policy{}, err
	}
	return spec.Resolve(scriptDir)
}

// overConfig returns the flags over their config file, with nothing resolved yet.
func (f PolicyFlags) overConfig() (preset.Spec, error) {
	if f.Config == nil {
		return f.Spec, nil
	}
	config, err := preset.LoadConfig(*f.Config)
	if err != nil {
		return preset.Spec{}, err
	}
	return f.Over(config.Anchored()), nil
}
