package luadata

import (
	"errors"
	"fmt"
	"strings"

	"airsl/internal/lua"
)

// CheckXML returns a *SyntaxError unless source is well-formed XML. It fetches
// no DTD, expands no entity, and keeps only the names of the open elements.
//
// encoding/xml can't do this job: it accepts several roots and repeated
// attributes, and refuses entities that the document declares.
func CheckXML(t *lua.Thread, source Source) error {
	input := pieces{thread: t, source: source}
	x := xmlChecker{isUTF8: true}
	for text, offset := input.next(), 0; ; {
		x.rest, x.isLast, x.isUTF16 = text, input.ended, input.utf16 != nil
		err := x.construct(offset == 0)
		if err == nil {
			read := text[:len(text)-len(x.rest)]
			if at := x.forbiddenCharacter(read); at >= 0 {
				return errorIn(t, "XML", source, offset+at, fmt.Sprintf("the byte 0x%02x is not allowed here", read[at]))
			}
			text, offset = x.rest, offset+len(read)
			continue
		}
		switch {
		case !errors.Is(err, errCutShort):
			return errorIn(t, "XML", source, offset+len(text)-len(x.rest), err.Error())
		case !input.ended:
			// Read the construct again with twice the text, so that a long one takes linear time.
			for want := 2 * len(text); len(text) <= want && !input.ended; {
				t.Reserve(len(text) + pieceSize)
				text += input.next()
			}
		case text != "":
			return errorIn(t, "XML", source, offset, "what starts here is never closed")
		case len(x.open) > 0:
			return errorIn(t, "XML", source, offset, fmt.Sprintf("<%.40s> is never closed", x.open[len(x.open)-1]))
		case !x.hasRoot:
			return errorIn(t, "XML", source, offset, "there is no element")
		default:
			return nil
		}
	}
}

// errCutShort says that a construct goes on past the text that has been read.
var errCutShort = errors.New("cut short")

type xmlChecker struct {
	rest            string
	skipped         string // what skip last passed over
	isLast          bool   // no text follows rest
	isUTF8, isUTF16 bool

	open                []string
	hasRoot, hasDoctype bool
	entities            map[string]bool
	// anyEntity says that the document may declare entities where we don't look.
	anyEntity bool
}

// construct reads one tag, comment, declaration or stretch of text.
func (x *xmlChecker) construct(first bool) error {
	const longestOpening = len("<![CDATA[")
	switch {
	case x.rest == "" || !x.isLast && len(x.rest) < longestOpening:
		return errCutShort
	case x.rest[0] != '<':
		return x.text()
	case x.skip("</"):
		return x.endTag()
	case x.skip("<?"):
		return x.instruction(first)
	case x.skip("<!--"):
		return x.comment()
	case len(x.open) > 0 && x.skip("<![CDATA["):
		return x.through("]]>")
	case !x.hasRoot && !x.hasDoctype && x.skip("<!DOCTYPE"):
		return x.doctype()
	}
	return x.startTag()
}

func (x *xmlChecker) text() error {
	text, _, complete := strings.Cut(x.rest, "<")
	if !complete && !x.isLast {
		return errCutShort
	}
	if len(x.open) == 0 {
		x.skipSpace()
		if x.rest != "" && x.rest[0] != '<' {
			return errors.New("text stands outside the root element")
		}
		return nil
	}
	if at := strings.Index(text, "]]>"); at >= 0 {
		x.rest = x.rest[at:]
		return errors.New("]]> must be written ]]&gt;")
	}
	return x.references(len(text))
}

func (x *xmlChecker) startTag() error {
	if x.hasRoot && len(x.open) == 0 {
		return errors.New("more follows the root element")
	}
	x.rest = x.rest[1:]
	name, err := x.name()
	if err != nil {
		return err
	}
	for seen := map[string]bool{}; ; {
		spaced := x.skipSpace()
		switch {
		case x.skip("/>"):
			x.hasRoot = true
			return nil
		case x.skip(">"):
			if len(x.open) == maxDepth {
				return errors.New(tooDeep)
			}
			x.hasRoot = true
			x.open = append(x.open, strings.Clone(name)) // or it would keep its whole piece alive
			return nil
		case !spaced || x.rest == "/":
			return x.expected("a space, > or />")
		}
		attribute, _, err := x.attribute()
		if err != nil {
			return err
		}
		if seen[attribute] {
			return fmt.Errorf("the attribute %.40q appears twice", attribute)
		}
		seen[attribute] = true
	}
}

func (x *xmlChecker) attribute() (name, value string, err error) {
	if name, err = x.name(); err != nil {
		return "", "", err
	}
	x.skipSpace()
	if !x.skip("=") {
		return "", "", x.expected("=")
	}
	x.skipSpace()
	if !x.skip(`"`) && !x.skip("'") {
		return "", "", x.expected("a value in quotes")
	}
	value, _, closed := strings.Cut(x.rest, x.skipped)
	if at := strings.IndexByte(value, '<'); at >= 0 {
		x.rest = x.rest[at:]
		return "", "", errors.New("< in a value must be written &lt;")
	}
	if !closed {
		return "", "", errCutShort
	}
	if err := x.references(len(value)); err != nil {
		return "", "", err
	}
	x.rest = x.rest[1:]
	return name, value, nil
}

func (x *xmlChecker) endTag() error {
	name, err := x.name()
	if err != nil {
		return err
	}
	switch x.skipSpace(); {
	case !x.skip(">"):
		return x.expected(">")
	case len(x.open) == 0:
		return fmt.Errorf("</%.40s> closes nothing", name)
	case x.open[len(x.open)-1] != name:
		return fmt.Errorf("</%.40s> does not close <%.40s>", name, x.open[len(x.open)-1])
	}
	x.open = x.open[:len(x.open)-1]
	return nil
}

func (x *xmlChecker) comment() error {
	if err := x.through("--"); err != nil || x.skip(">") {
		return err
	}
	return x.expected("> after -- in a comment")
}

func (x *xmlChecker) instruction(first bool) error {
	target, err := x.name()
	switch {
	case err != nil:
		return err
	case first && target == "xml":
		return x.declaration()
	case strings.EqualFold(target, "xml"):
		return errors.New("<?xml must be the very first thing in the file")
	case x.skip("?>"):
		return nil
	case !x.skipSpace():
		return x.expected("a space or ?>")
	}
	return x.through("?>")
}

// declaration reads the rest of <?xml version="1.0" encoding="UTF-8"?>.
func (x *xmlChecker) declaration() error {
	for _, want := range [...]string{"version", "encoding", "standalone"} {
		before := x.rest
		if !x.skipSpace() || !strings.HasPrefix(x.rest, want) {
			x.rest = before
			if want == "version" {
				return x.expected("a version")
			}
			continue
		}
		name, value, err := x.attribute()
		switch value = strings.ToLower(value); {
		case err != nil:
			return err
		case name != want, want == "version" && (len(value) < 3 || strings.TrimRight(value, "0123456789") != "1."),
			want == "standalone" && value != "yes" && value != "no":
			return fmt.Errorf("%.40s=%.40q has no meaning here", name, value)
		case want == "encoding" && strings.HasPrefix(value, "utf-16") && !x.isUTF16:
			return errors.New("the file is not in UTF-16, as it says")
		case want == "encoding":
			x.isUTF8 = value == "utf-8" || value == "utf8"
		}
	}
	x.skipSpace()
	if !x.skip("?>") {
		return x.expected("?>")
	}
	return nil
}

// doctype notes the entities that it declares, and only skims the rest.
func (x *xmlChecker) doctype() (err error) {
	x.entities = map[string]bool{}
	for inSubset := false; err == nil; {
		switch {
		case x.rest == "":
			return errCutShort
		case x.skip("<!--"):
			err = x.comment()
		case x.skip("<?"):
			err = x.through("?>")
		case x.skip(`"`), x.skip("'"):
			x.anyEntity = x.anyEntity || !inSubset // it names an outside DTD
			err = x.through(x.skipped)
		case x.skip("<!ENTITY"):
			x.skipSpace()
			if x.skip("%") {
				x.anyEntity = true
			} else {
				var name string
				name, err = x.name()
				x.entities[name] = true
			}
		case x.skip("["), x.skip("]"):
			inSubset = x.skipped == "["
		case !inSubset && x.skip(">"):
			x.hasDoctype = true
			return nil
		default:
			x.rest = x.rest[1:]
		}
	}
	return err
}
