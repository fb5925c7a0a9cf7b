package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"airsl/internal/term"
)

// A Range is the new commits of a push, or of --from: those that its tips lead to, and that
// the other side does not have. The other side's are known.
type Range struct {
	// Tips has each commit once, after the tips that it descends from. A tip that is known is
	// left out, but for one that stands in if no other is left.
	Tips []Tip

	checkout *Checkout
	commits  []string            // the new ones, children first
	parents  map[string][]string // of the new ones
	position map[string]int      // children first, of the new commits and their known parents
	isTip    map[string]bool
	history  []Change // nil until asked for
}

// A Tip is a commit that is pushed, with the name that the user has for it.
type Tip struct{ Ref, Commit string }

// LeadsToHead reports whether a commit is HEAD or one of its ancestors.
func (c *Checkout) LeadsToHead(ctx context.Context, commit string) (bool, error) {
	beyond, err := c.git.output(ctx, "", "rev-list", "--max-count=1", "--ignore-missing", commit, "--not", "HEAD", "--")
	return beyond == "" && err == nil, err
}

// Between returns the commits that to has and from lacks.
func (c *Checkout) Between(ctx context.Context, from, to string) (*Range, error) {
	known, err := c.commitNamed(ctx, from)
	if err != nil {
		return nil, err
	}
	tip, err := c.commitNamed(ctx, to)
	if err != nil {
		return nil, err
	}
	return c.newRange(ctx, []Tip{{to, tip}}, []string{known})
}

// UpTo returns a commit and all those before it.
func (c *Checkout) UpTo(ctx context.Context, to string) (*Range, error) {
	tip, err := c.commitNamed(ctx, to)
	if err != nil {
		return nil, err
	}
	isShallow, _, err := c.query(ctx, "rev-parse", "--is-shallow-repository")
	if err != nil {
		return nil, err
	}
	if isShallow == "true" {
		return nil, errors.New("this clone lacks the older commits; git fetch --unshallow gets them")
	}
	return c.newRange(ctx, []Tip{{to, tip}}, nil)
}

func (c *Checkout) commitNamed(ctx context.Context, name string) (string, error) {
	commit, found, err := c.query(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", name+"^{commit}")
	if err == nil && !found {
		err = fmt.Errorf("%s is not a commit in this clone; if the clone is shallow, fetch more of it", term.Quote(name))
	}
	return commit, err
}

// Pushed returns the commits that a push brings to a remote.
func (c *Checkout) Pushed(ctx context.Context, remote string, pushes []Push) (*Range, error) {
	var known []string
	for _, push := range pushes {
		if !isNone(push.RemoteObject) {
			known = append(known, push.RemoteObject)
		}
	}
	tips, err := c.tipsOf(ctx, pushes)
	if err != nil {
		return nil, err
	}
	return c.newRange(ctx, tips, known, "--remotes="+remote)
}

// tipsOf returns the commits that the pushed refs lead to. A deletion has none, nor has a tag on a blob.
func (c *Checkout) tipsOf(ctx context.Context, pushes []Push) ([]Tip, error) {
	pushes = slices.DeleteFunc(slices.Clone(pushes), func(push Push) bool { return isNone(push.LocalObject) })
	var names strings.Builder
	for _, push := range pushes {
		names.WriteString(push.LocalObject + "^{}\n")
	}
	answers, err := c.git.output(ctx, names.String(), "cat-file", "--buffer", "--batch-check=%(objectname) %(objecttype)")
	if err != nil {
		return nil, err
	}
	var tips []Tip
	for i, answer := range slices.Collect(strings.Lines(answers)) {
		switch object, objectType, _ := strings.Cut(strings.TrimSpace(answer), " "); objectType {
		case "commit":
			tips = append(tips, Tip{pushes[i].LocalRef, object})
		case "missing":
			return nil, fmt.Errorf("%w: %s", errMissing, term.Quote(pushes[i].LocalObject))
		}
	}
	return tips, nil
}

// newRange asks git for the commits. Those that knownRefs select are known too.
func (c *Checkout) newRange(ctx context.Context, tips []Tip, known []string, knownRefs ...string) (*Range, error) {
	var revisions strings.Builder
	for _, tip := range tips {
		revisions.WriteString(tip.Commit + "\n")
	}
	for _, object := range known {
		revisions.WriteString("^" + object + "\n")
	}
	args := []string{"rev-list", "--parents", "--date-order", "--boundary", "--ignore-missing", "--stdin", "--not"}
	listing, err := c.git.output(ctx, revisions.String(), slices.Concat(args, knownRefs, []string{"--"})...)
	if err != nil {
		return nil, err
	}
	r := &Range{checkout: c, parents: map[string][]string{}, position: map[string]int{}, isTip: map[string]bool{}}
	for line := range strings.Lines(listing) {
		words := strings.Fields(line)
		commit, isKnown := strings.CutPrefix(words[0], "-")
		r.position[commit] = len(r.position)
		if !isKnown {
			r.commits = append(r.commits, commit)
			r.parents[commit] = words[1:]
		}
	}
	for _, tip := range tips {
		if r.isNew(tip.Commit) && !r.isTip[tip.Commit] {
			r.Tips = append(r.Tips, tip)
			r.isTip[tip.Commit] = true
		}
	}
	slices.SortFunc(r.Tips, func(a, b Tip) int { return r.newestFirst(b.Commit, a.Commit) })
	switch {
	case len(r.Tips) > 0:
	case len(tips) > 0:
		r.Tips = tips[:1]
	default:
		head, err := c.Head(ctx)
		r.Tips = []Tip{{"HEAD", head}}
		return r, err
	}
	return r, nil
}

func (r *Range) isNew(commit string) bool {
	_, isNew := r.parents[commit]
	return isNew
}

func (r *Range) newestFirst(a, b string) int { return cmp.Compare(r.position[a], r.position[b]) }

// Changes lists what a tip changes, as if the tips before it had been pushed already. It compares
// the tip with the newest such commit behind it. Where a merge brought in more of them, it leaves
// out the files that only those changed.
func (r *Range) Changes(ctx context.Context, tip Tip) ([]Change, error) {
	if !r.isNew(tip.Commit) {
		return nil, nil
	}
	own, bases := r.walk(tip.Commit)
	base := emptyTree(tip.Commit)
	if len(bases) > 0 {
		base = slices.MinFunc(bases, r.newestFirst)
	}
	changes, err := r.checkout.diff(ctx, "--find-renames", base, tip.Commit)
	if err != nil || len(bases) <= 1 {
		return changes, err
	}
	history, err := r.History(ctx)
	touched := map[string]bool{}
	for _, change := range history {
		if own[change.Commit] {
			touched[change.Path] = true
		}
	}
	return slices.DeleteFunc(changes, func(change Change) bool { return !touched[change.Path] }), err
}

// walk returns the commits behind a tip, and the known commits and other tips at which they end.
func (r *Range) walk(tip string) (own map[string]bool, bases []string) {
	own = map[string]bool{tip: true}
	for queue := []string{tip}; len(queue) > 0; queue = queue[1:] {
		for _, parent := range r.parents[queue[0]] {
			switch {
			case own[parent] || slices.Contains(bases, parent):
			case r.isTip[parent] || !r.isNew(parent):
				bases = append(bases, parent)
			default:
				own[parent] = true
				queue = append(queue, parent)
			}
		}
	}
	return own, bases
}

// History lists what each new commit changes, by path and then oldest first. A merge changes
// only the files that differ from all its parents.
func (r *Range) History(ctx context.Context) ([]Change, error) {
	if r.history != nil || len(r.commits) == 0 {
		return r.history, nil
	}
	var commits strings.Builder
	for _, commit := range slices.Backward(r.commits) {
		commits.WriteString(commit + "\n")
	}
	args := slices.Concat([]string{"diff-tree", "--stdin", "--root", "-r", "-c", "--find-renames"}, rawOptions[:])
	raw, err := r.checkout.git.output(ctx, commits.String(), args...)
	if err == nil {
		r.history, err = parseChanges(splitNUL(raw))
	}
	return r.history, err
}
