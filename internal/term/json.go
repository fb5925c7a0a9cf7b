package term

import (
	"encoding/json"
	"io"
	"strings"
)

// WriteJSON writes a command's --json report, indented.
func WriteJSON(w io.Writer, report any) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(report); err != nil {
		return err
	}
	_, err := io.WriteString(w, TextFor(w, text.String())) // JSON leaves some control characters as they are
	return err
}
