package cmd

import (
	"fmt"
	"io"
	"strconv"

	"airsl/grants"
	"airsl/internal/caps"
	"airsl/internal/term"
)

// showCaps writes a report for a person to read.
func showCaps(w io.Writer, report *caps.Report) error {
	page := term.NewPage(w)
	for _, file := range report.Files {
		showFile(page, file)
	}
	showFlags(page, report)
	if len(report.Embedded) > 0 {
		page.Heading("Embedded files", "")
		page.Lines("paths", page.Styles.Literal, report.Embedded...)
	}
	showDoubts(page, report.Doubts)
	return page.Flush()
}

func showFile(page *term.Page, file caps.File) {
	labels, reaches := []string{"(whole file)"}, []caps.Reach{file.Reach}
	for _, function := range file.Functions {
		labels = append(labels, function.Name+":"+strconv.Itoa(function.Line))
		reaches = append(reaches, function.Reach)
	}
	page.Heading(file.Path, "")
	for i, label := range term.Aligned(labels) {
		switch reach := reaches[i]; reach.Status {
		case caps.Pure:
			page.Row(label, page.Styles.Good, "pure")
		case caps.Known:
			page.Row(label, page.Styles.Literal, reach.Capabilities...)
		case caps.Unknown:
			page.Row(label, page.Styles.Warning, append(reach.Capabilities, "(can't tell)")...)
		}
	}
}

func showFlags(page *term.Page, report *caps.Report) {
	var granted []caps.Flag
	var labels, access []string
	for _, flag := range report.Flags {
		switch {
		case flag.Name == grants.FlagFor("access"):
			access = append(access, flag.Name+" "+flag.Value)
			continue
		case flag.Value == "":
			labels = append(labels, flag.Name+" <computed>")
		case flag.Value[0] == '-':
			labels = append(labels, flag.Name+"="+term.Quote(flag.Value))
		default:
			labels = append(labels, flag.Name+" "+term.Quote(flag.Value))
		}
		granted = append(granted, flag)
	}
	note := ""
	if !report.Complete {
		note = "it may need more; see the end"
	}
	page.Heading("Flags", note)
	if len(granted) == 0 {
		page.Row("grants", page.Styles.Faint)
	}
	labels = term.Aligned(append(labels, "confined holds"))
	for i, label := range labels[:len(granted)] {
		calls := granted[i].Calls
		if len(calls) > 1 {
			calls = []string{calls[0], fmt.Sprintf("and %d more", len(calls)-1)}
		}
		page.Row(label, page.Styles.Faint, calls...)
	}
	if len(access) > 0 {
		page.Row(labels[len(granted)], page.Styles.Faint, access...)
	}
}

func showDoubts(page *term.Page, doubts []caps.Doubt) {
	if len(doubts) == 0 {
		return
	}
	page.Heading("Can't tell", "")
	labels := make([]string, len(doubts))
	for i, doubt := range doubts {
		labels[i] = doubt.String()
	}
	for i, label := range term.Aligned(labels) {
		page.Text(label, page.Styles.Warning, doubts[i].Text)
	}
}
