package toolchain

// terraform gets none of ~/.terraformrc and ~/.terraform.d but the providers, since the rest holds tokens.
var terraform = ecosystem{
	tools: []tool{
		{names: []string{"terraform", "tofu", "terragrunt", "terraform-docs"}},
		{names: []string{"tflint"}, reads: []string{"$HOME/.tflint.hcl", "$HOME/.tflint.d/plugins"}},
	},
	reads:     []string{"$HOME/.terraform.d/plugins", "$HOME/.terraform.d/plugin-cache"},
	variables: []string{"TF_DATA_DIR", "TF_WORKSPACE"},
	adjust: func(needs *Needs, _ Location, _ []string) {
		needs.Set = append(needs.Set, "CHECKPOINT_DISABLE=1") // no search for a newer version
	},
	habits: func() habits {
		return habits{logins: below(home(), ".terraformrc", ".tofurc", ".terraform.d/credentials.tfrc.json")}
	},
}
