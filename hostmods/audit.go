package hostmods

import (
	"errors"
	"net/url"
	"slices"
	"strings"

	"airsl/grants"
	"airsl/internal/audit"
	"airsl/internal/lua"
)

// AuditedCall returns the audit log's record of a call that needed access, and ended with err.
func AuditedCall(function, position string, access grants.Access, err error) audit.Call {
	call := audit.Call{Function: function, At: strings.TrimSuffix(position, ": ")}
	for _, name := range access.Names() {
		call.Needs = append(call.Needs, audit.Need{Kind: "access", Subject: name})
	}
	if denial, ok := errors.AsType[*grants.Denial](err); ok {
		call.Refused = &audit.Need{Kind: denial.KindName(), Subject: denial.Subject}
	} else {
		call.Failed = err != nil
	}
	return call
}

// audit tells the session of a call that needed a grant, or was refused one.
func (c *Call) audit(err error) {
	call := AuditedCall(c.name(), c.Position(), c.Func.Access, err)
	if call.Refused == nil && !c.Func.IsChecked() {
		return
	}
	call.Needs = append(call.Needs, c.grantsNeeded()...)
	call.ProgramRefused = audit.Refused(c.refusals)
	c.Session.Audit(call)
}

func (c *Call) grantsNeeded() []audit.Need {
	var all []audit.Need
	for _, name := range c.verdicts().Names() {
		all = append(all, audit.Need{Kind: "verdict", Subject: name})
	}
	needs := slices.Clone(c.Func.Needs)
	for i, param := range c.Func.Params {
		needs = appendNeeds(needs, param, c.Arg(i+1))
	}
	for _, need := range needs {
		all = append(all, audit.Need{Kind: need.Kind.String(), Subject: need.Subject})
	}
	return all
}

func appendNeeds(needs []Need, param Param, v lua.Value) []Need {
	if table, ok := v.AsTable(); ok {
		for _, field := range param.Type.Fields {
			needs = appendNeeds(needs, field, table.Field(field.Name))
		}
		if param.Type.Shape == ShapeMap && param.Needs != grants.None {
			for name := range table.All() {
				needs = append(needs, Need{param.Needs, text(name)})
			}
		}
		v = table.Item(1)
	}
	if param.Needs == grants.None || v.IsNil() {
		return needs
	}
	return append(needs, Need{param.Needs, Subject(param.Needs, text(v))})
}

// Subject returns the part of an argument that a grant of that kind must name.
// For a URL it is the host: the rest can hold a secret.
func Subject(kind grants.Kind, argument string) string {
	if kind != grants.Net {
		return argument
	}
	parsed, err := url.Parse(argument)
	if err != nil {
		return ""
	}
	return parsed.Host
}
