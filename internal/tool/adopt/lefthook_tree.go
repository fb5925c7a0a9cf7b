package adopt

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// A lefthookJob is a hook, a group, a command, a script or a job: they share their keys.
type lefthookJob struct {
	Name, Run, Script, Runner, Args string
	Root, Files, Timeout            string
	Glob, Exclude, Tags             oneOrMore
	ExcludeTags                     oneOrMore `yaml:"exclude_tags"`
	FileTypes                       oneOrMore `yaml:"file_types"`
	Env                             map[string]string
	Skip                            conditions
	Only                            any
	Priority                        int
	FailText                        string `yaml:"fail_text"`
	FailOnChanges                   string `yaml:"fail_on_changes"`
	StageFixed                      bool   `yaml:"stage_fixed"`
	UseStdin                        bool   `yaml:"use_stdin"`
	Interactive, Follow             bool
	Piped, Parallel                 bool

	Jobs, Setup       []lefthookJob
	Group             *lefthookJob
	Commands, Scripts map[string]lefthookJob

	// Others are the keys that airsl does not know.
	Others map[string]any `yaml:",inline"`

	excludeRegex string
}

func (j lefthookJob) id() string { return cmp.Or(j.Name, j.Run, j.Script) }

// A leaf is a command or a script, with what it inherits.
type leaf struct {
	lefthookJob
	// follows are the leaves that must have passed before it runs, by their positions.
	follows []int
}

// leaves returns those below j, in lefthook's order.
func (j lefthookJob) leaves() []leaf { return j.appendLeaves(nil, nil) }

func (j lefthookJob) appendLeaves(all []leaf, follows []int) []leaf {
	list := j
	if j.Group != nil {
		list = *j.Group
	}
	for _, child := range slices.Concat(list.Jobs, byPriority(list.Scripts), byPriority(list.Commands)) {
		first := len(all)
		child.inherit(j)
		if child.Group != nil {
			child.Tags = append(child.Tags, child.Name) // skipping a group skips all in it
			all = child.appendLeaves(all, follows)
		} else {
			all = append(all, leaf{child, follows})
		}
		if list.Piped && len(all) > first {
			follows = nil
			for i := first; i < len(all); i++ {
				follows = append(follows, i)
			}
		}
	}
	return all
}

func byPriority(named map[string]lefthookJob) (jobs []lefthookJob) {
	for _, name := range slices.Sorted(maps.Keys(named)) {
		job := named[name]
		job.Name = name
		if job.Run == "" {
			job.Script = name
		}
		jobs = append(jobs, job)
	}
	slices.SortStableFunc(jobs, func(a, b lefthookJob) int {
		return cmp.Compare(cmp.Or(a.Priority, math.MaxInt), cmp.Or(b.Priority, math.MaxInt))
	})
	return jobs
}

func (j *lefthookJob) inherit(parent lefthookJob) {
	// Before lefthook 2, an exclude that was not a list was a regex.
	if len(j.Exclude) == 1 && strings.ContainsAny(j.Exclude[0], `|^$\(`) {
		j.excludeRegex, j.Exclude = j.Exclude[0], nil
	}
	j.excludeRegex = anyOf(parent.excludeRegex, j.excludeRegex)
	j.Root = cmp.Or(j.Root, parent.Root)
	j.Files = cmp.Or(j.Files, parent.Files)
	j.Glob = slices.Concat(parent.Glob, j.Glob)
	j.Exclude = slices.Concat(parent.Exclude, j.Exclude)
	j.FileTypes = slices.Concat(parent.FileTypes, j.FileTypes)
	j.Tags = slices.Concat(parent.Tags, j.Tags)
	j.Skip = slices.Concat(parent.Skip, j.Skip)
	j.Env = merged(parent.Env, j.Env)
	j.Others = merged(parent.Others, j.Others)
	j.ExcludeTags, j.FailOnChanges, j.Follow = parent.ExcludeTags, parent.FailOnChanges, parent.Follow
	if j.Only == nil {
		j.Only = parent.Only
	}
}

func merged[V any](base, over map[string]V) map[string]V {
	if len(base) == 0 {
		return over
	}
	all := maps.Clone(base)
	maps.Copy(all, over)
	return all
}

// conditions are the items of a skip. One that is not a word, such as {ref: main}, is "".
type conditions []string

func (list *conditions) UnmarshalYAML(node *yaml.Node) error {
	items := node.Content
	if node.Kind != yaml.SequenceNode {
		items = []*yaml.Node{node}
	}
	for _, item := range items {
		if item.Value != "false" {
			*list = append(*list, item.Value)
		}
	}
	return nil
}

// oneOrMore is a list that may be written as its only item.
type oneOrMore []string

func (list *oneOrMore) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*list = oneOrMore{node.Value}
		return nil
	}
	return node.Load((*[]string)(list))
}
