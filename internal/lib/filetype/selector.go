package filetype

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"airsl/internal/term"
)

// A Selector chooses files by their types. An empty list asks for nothing.
type Selector struct {
	All  []string // a file must have each of these,
	Any  []string // one of these,
	None []string // and none of these
}

// IsZero reports whether the selector takes every file.
func (s Selector) IsZero() bool { return len(s.All)+len(s.Any)+len(s.None) == 0 }

// Takes reports whether a file suits the selector. It asks for the content at most once.
func (s Selector) Takes(f File) (bool, error) {
	f.Content = sync.OnceValues(f.Content)
	for _, typ := range s.All {
		if has, err := f.Has(typ); !has {
			return false, err
		}
	}
	if len(s.Any) > 0 {
		if has, err := f.hasAny(s.Any); !has {
			return false, err
		}
	}
	isExcluded, err := f.hasAny(s.None)
	return !isExcluded && err == nil, err
}

func (f File) hasAny(types []string) (bool, error) {
	for _, typ := range types {
		if has, err := f.Has(typ); has || err != nil {
			return has, err
		}
	}
	return false, nil
}

// Names returns every type, sorted.
func Names() []string { return slices.Sorted(maps.Keys(loadTable().types)) }

// Check returns an error for the first word that is not a type.
func Check(types ...string) error {
	for _, typ := range types {
		if !loadTable().types[typ] {
			return fmt.Errorf("%q is not a type of file%s", typ, term.DidYouMean(typ, Names()))
		}
	}
	return nil
}
