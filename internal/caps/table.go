package caps

import "slices"

// A table is the contents of every table made by one constructor, or of one
// that airsl provides.
type table struct {
	at     Place
	fields map[key]*cell
	// names holds the keys, as text.
	names cell
	// computed is what was stored under keys that can't be told.
	computed cell
	// all is everything that was stored.
	all cell
	// startsWithText says that item 1 is a string from the start, so appending leaves it be.
	startsWithText bool

	// provided is nil for a table of the script's.
	provided *provided
}

// A key names a field. Item 1 stands apart from other numbers since it is a
// program's name in an argv.
type key struct {
	class keyClass
	name  string
}

type keyClass uint8

const (
	namedKey keyClass = iota
	firstKey
	laterKey
	appendKey // #t + 1
	computedKey
)

func named(name string) key { return key{name: name} }

var (
	firstItem = key{class: firstKey}
	laterItem = key{class: laterKey}
	nextItem  = key{class: appendKey}
	anyKey    = key{class: computedKey}
)

func (t *table) field(k key) *cell {
	if t.fields[k] == nil {
		if t.fields == nil {
			t.fields = map[key]*cell{}
		}
		t.fields[k] = &cell{}
	}
	return t.fields[k]
}

// keysOf returns the fields that indexing with these values may select.
func (w *walker) keysOf(index values, line int) []key {
	w.leak(index, line) // pairs would hand it out
	keys := make([]key, len(index))
	for i, v := range index {
		if !v.isExact() {
			return []key{anyKey}
		}
		keys[i] = named(v.text)
	}
	return keys
}

// load returns objects[keys].
func (w *walker) load(objects values, line int, keys ...key) values {
	var found values
	for _, object := range objects {
		for _, k := range keys {
			switch object.kind {
			case kindScalar:
			case kindTable:
				found = append(found, w.loadField(object, k, line)...)
			default:
				// It may be a string, whose fields are the string library's.
				w.leak(values{object}, line)
				if object.kind == kindLiteral && k.class == namedKey {
					found = append(found, w.loadField(w.strings, k, line)...)
				} else {
					found = append(append(found, untraced), w.stored(w.strings.table, k)...)
				}
			}
		}
	}
	return found.distinct()
}

// method returns what receivers:name() calls. An untraced receiver is nearly
// always a string if the name is that of a string method.
func (w *walker) method(receivers values, name string, line int) values {
	builtIn := w.strings.table.provided.members[name]
	if builtIn == nil {
		return w.load(receivers, line, named(name))
	}
	receivers = slices.Clone(receivers)
	var found values
	for i, receiver := range receivers {
		if receiver.kind == kindUntraced {
			receivers[i] = anyText
			found = append(found, w.intern(kindSuspect, name, false))
		}
	}
	return append(found, w.load(receivers, line, named(name))...)
}

func (w *walker) loadField(object *value, k key, line int) values {
	p := object.table.provided
	if p == nil {
		return w.stored(object.table, k)
	}
	if k.class != namedKey {
		if p.isChecked {
			w.doubt(line, "indexes "+object.text+" with a computed key", true)
		}
		w.escape(object)
		w.link(w.exposureOf(object))
		return values{untraced}
	}
	member := p.members[k.name]
	if member == nil {
		member = p.others
	}
	if p.trusted {
		w.use(use{reach: reachTrusted, by: object.text + "." + k.name, at: w.place(line)})
	}
	found := slices.Clone(w.read(object.table.field(k)))
	for _, v := range w.read(&object.table.computed) {
		if v == tampering {
			v = w.intern(kindSuspect, k.name, false)
		}
		found = append(found, v)
	}
	if member != nil {
		found = append(found, member)
	}
	return found
}

// stored returns what scripts may have put in t under k.
func (w *walker) stored(t *table, k key) values {
	var found values
	if k.class == computedKey || k.class == appendKey {
		found = slices.Clone(w.read(&t.all))
	} else {
		found = slices.Concat(w.read(t.field(k)), w.read(&t.computed))
	}
	for i, v := range found {
		if v == tampering {
			found[i] = untraced
		}
	}
	return found
}

// store does objects[keys] = stored.
func (w *walker) store(objects values, keys []key, stored values, line int) {
	for _, object := range objects {
		t := object.table
		if t == nil {
			t = &w.elsewhere
			w.leak(stored, line)
		} else if t.provided != nil && t.provided.trusted {
			w.use(use{reach: reachTrusted, by: object.text, at: w.place(line)})
		}
		w.add(&t.all, stored...)
		for _, k := range keys {
			w.add(&t.names, w.intern(kindLiteral, k.name, k.class != namedKey))
			switch k.class {
			case computedKey:
				w.add(&t.computed, stored...)
			case appendKey:
				w.add(t.field(laterItem), stored...)
				if !t.startsWithText {
					w.add(t.field(firstItem), stored...)
				}
			default:
				w.add(t.field(k), stored...)
			}
		}
	}
}
