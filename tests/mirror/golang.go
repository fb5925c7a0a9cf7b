package mirror

// Module publishes p as a Go module. Its name must be in lower case.
func (m *Mirror) Module(p Package) {
	m.mu.Lock()
	defer m.mu.Unlock()
	files := GoProject(p)
	versions := GoPath + "/" + p.Name + "/@v/"
	m.addLine(versions+"list", "text/plain", p.Version)
	m.pages[versions+p.Version+".info"] = page{"application/json", jsonOf(map[string]string{"Version": p.Version})}
	m.pages[versions+p.Version+".mod"] = page{"text/plain", files["go.mod"]}
	m.pages[versions+p.Version+".zip"] = page{archiveType, zipOf(p.Name+"@"+p.Version+"/", files)}
}

// GoProject returns the files of the Go module p.
func GoProject(p Package) map[string]string {
	return with(p.Files, map[string]string{"go.mod": "module " + p.Name + "\n\ngo 1.21\n"})
}
