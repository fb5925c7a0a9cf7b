package grants

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// subjects are what the property test both grants and asks for.
var subjects = [kindCount][]string{
	Read: pathSubjects, Write: pathSubjects, Embed: pathSubjects,
	Exec: {"sh", "ls", "/bin/sh", Wildcard},
	Env:  {"A", "B", "LD_PRELOAD", Wildcard},
	Net:  {"a", "a:80", "a:81", "b", Wildcard},
}

var pathSubjects = []string{
	"/", ".", "a", "ab", "a/b", "a/b/c", "a/new", "a/up", "a/up/ab", "a/out", "a/out/..", "a/dangling", ".git/hooks", ".git/hooks/x",
}

func randomRequest(r *rand.Rand) Request {
	req := Request{Access: Access(r.Uint32()) & AllAccess, ChildSockets: r.IntN(2) == 0}
	for kind := range Kinds() {
		for range r.IntN(5) {
			*req.Values(kind) = append(*req.Values(kind), subjects[kind][r.IntN(len(subjects[kind]))])
		}
	}
	return req
}

// verdicts lists whether s allows each thing that can be asked of it.
func verdicts(s Set) []bool {
	all := []bool{s.ChildSockets()}
	add := func(err error) { all = append(all, err == nil) }
	for _, name := range pathSubjects {
		add(errorOf(s.CheckPath(Read, name)))
		add(errorOf(s.CheckPath(Write, name)))
		add(errorOf(s.CheckEntry(Embed, name)))
		add(errorOf(s.CheckTree(name)))
	}
	for i := range subjects[Exec] {
		add(errorOf(s.CheckExec(subjects[Exec][i])))
		add(s.CheckEnv(subjects[Env][i]))
		add(s.CheckSetEnv(subjects[Env][i]))
	}
	for _, port := range []uint16{80, 81, 443} {
		add(s.CheckNet("a", port))
	}
	for member := Stdin; member <= Zones; member <<= 1 {
		add(s.CheckAccess(member))
	}
	return all
}

func TestNarrowingOnlyNarrows(t *testing.T) {
	scratch(t, "a/b/c", "ab/", "a/up -> ..", "a/out -> $ROOT/ab", "a/dangling -> ../gone", ".git/hooks/")
	r := rand.New(rand.NewPCG(1, 2))
	survivors := 0
	for chain := range 100 {
		parent := must(Resolve(randomRequest(r), Origin{}))
		if chain%10 == 0 {
			parent = Unrestricted()
		}
		before := verdicts(parent)
		for range 4 {
			req, kind := randomRequest(r), Read+Kind(r.IntN(int(Embed)))
			var child Set
			switch r.IntN(3) {
			case 0:
				child = must(parent.Narrow("a block", req, Origin{}))
			case 1:
				child = must(parent.Only("a handle", kind, *req.Values(kind)...))
			default:
				child = must(Resolve(req, Origin{})).Intersect(parent)
			}
			after := verdicts(child)
			for i, allowed := range after {
				if allowed && !before[i] {
					t.Fatalf("chain %d: %+v allows question %d, which its parent refuses", chain, req, i)
				}
				if allowed {
					survivors++
				}
			}
			if i := slices.IndexFunc(child.List(kind), func(name string) bool { return !parent.Allows(kind, name) }); i >= 0 {
				t.Fatalf("chain %d: the kernel would be told of %s", chain, child.List(kind)[i])
			}
			parent, before = child, after
		}
	}
	if survivors < 1000 {
		t.Errorf("only %d things stayed allowed, so the property says little", survivors)
	}
}

func TestTheZeroSetGrantsNothing(t *testing.T) {
	scratch(t, "a/b/c")
	for _, set := range []Set{{}, Unrestricted().Intersect(Set{}), Set{}.Intersect(Unrestricted())} {
		if slices.Contains(verdicts(set), true) || set.IsUnrestricted() {
			t.Errorf("%+v allows something", set)
		}
	}
}

func TestIntersectingAlongAChainIsFree(t *testing.T) {
	policy := must(Resolve(Request{Env: []string{"A", "B"}}, Origin{}))
	handle := must(policy.Only("a handle", Env, "A"))
	allocations := testing.AllocsPerRun(10, func() {
		if !policy.Intersect(policy).Allows(Env, "B") || policy.Intersect(handle).Allows(Env, "B") {
			t.Error("wrong verdict")
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}
