package export

import (
	"archive/zip"
	"bytes"
	"fmt"
	"html"
	"maps"
	"slices"
	"time"

	"golang.org/x/text/language"

	"github.com/flexion/flexion/internal/fault"
)

const oxtManifest = `<?xml version="1.0" encoding="UTF-8"?>
<manifest:manifest xmlns:manifest="http://openoffice.org/2001/manifest">
 <manifest:file-entry manifest:media-type="application/vnd.sun.star.configuration-data" manifest:full-path="dictionaries.xcu"/>
</manifest:manifest>
`

const oxtDescription = `<?xml version="1.0" encoding="UTF-8"?>
<description xmlns="http://openoffice.org/extensions/description/2006">
 <identifier value="org.flexion.spelling.%s"/>
 <version value="%s"/>
 <platform value="all"/>
 <display-name><name lang="en">%s</name></display-name>
</description>
`

const oxtSettings = `<?xml version="1.0" encoding="UTF-8"?>
<oor:component-data xmlns:oor="http://openoffice.org/2001/registry" xmlns:xs="http://www.w3.org/2001/XMLSchema" oor:name="Linguistic" oor:package="org.openoffice.Office">
 <node oor:name="ServiceManager"><node oor:name="Dictionaries"><node oor:name="FlexionSpelling_%s" oor:op="fuse">
  <prop oor:name="Locations" oor:type="oor:string-list"><value>%%origin%%/words.aff %%origin%%/words.dic</value></prop>
  <prop oor:name="Format" oor:type="xs:string"><value>DICT_SPELL</value></prop>
  <prop oor:name="Locales" oor:type="oor:string-list"><value>%s</value></prop>
 </node></node></node>
</oor:component-data>
`

// oxt is the Hunspell dictionary as an extension of LibreOffice. Its version is the time, so a later export replaces it.
func oxt(t *Table, name string) (Files, error) {
	if t.Given == language.Und {
		return nil, fault.Setting.Errorf("LibreOffice must know what the words are to check; give %v", fault.Option("language"))
	}
	locales := t.Given.String()
	if region, sureness := t.Given.Region(); sureness == language.Low || sureness == language.High { // Its list has tr-TR, and no bare tr.
		withRegion, _ := language.Compose(t.Given, region)
		locales = withRegion.String() + " " + locales
	}
	parts, err := hunspell(t, "words")
	if err != nil {
		return nil, err
	}
	now := time.Now()
	parts["META-INF/manifest.xml"] = []byte(oxtManifest)
	parts["description.xml"] = fmt.Appendf(nil, oxtDescription, t.Given, now.UTC().Format("2006.1.2.1504"), html.EscapeString(t.Imprint.TitleOf(t.Project)))
	parts["dictionaries.xcu"] = fmt.Appendf(nil, oxtSettings, t.Given, locales)
	return Files{name: parts.Zip()}, nil
}

// Zip returns the files in an archive.
func (f Files) Zip() []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(f)) { // Writing to memory cannot fail.
		part, _ := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()})
		_, _ = part.Write(f[name])
	}
	_ = archive.Close()
	return out.Bytes()
}
