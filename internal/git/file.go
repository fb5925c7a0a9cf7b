package git

// A File is one file of a change, as a hook is told of it.
type File struct {
	Path string // from the top of the work tree
	Kind Kind
	// PreviousKind is empty for a file that the change adds.
	PreviousKind Kind
	Status       Status
	Size         int64
	Attributes   []Attribute
	// Commit is the commit that made this version, for a file from a Range's history.
	Commit string
}

// Kind is what an entry of a tree is.
type Kind string

// The kinds of entry.
const (
	Regular    Kind = "file"
	Executable Kind = "executable"
	Symlink    Kind = "symlink"
	Submodule  Kind = "submodule"
)

// IsFile reports whether the entry is a regular file, executable or not.
func (k Kind) IsFile() bool { return k == Regular || k == Executable }

// Status is what a change does to a file.
type Status string

// The statuses.
const (
	Added       Status = "added"
	Copied      Status = "copied"
	Deleted     Status = "deleted" // it has no Kind, and no hook is given it
	Modified    Status = "modified"
	Renamed     Status = "renamed"
	TypeChanged Status = "type_changed"
	// Merged is a file whose conflict was settled by taking one side as it is.
	Merged Status = "merged"
	// Unchanged is a file that was chosen by name, and not from a change.
	Unchanged Status = "unchanged"
)

// An Attribute is one of a file's git attributes.
type Attribute struct{ Name, Value string }

// The values of an attribute that is given as "name" or as "-name".
const (
	AttributeSet   = "set"
	AttributeUnset = "unset"
)

// Has reports whether the file has the attribute, set or with a value.
func (f *File) Has(attribute string) bool {
	for _, a := range f.Attributes {
		if a.Name == attribute {
			return a.Value != AttributeUnset
		}
	}
	return false
}
