package program

import (
	"regexp"
	"slices"
	"strings"
)

func (g *generator) log() []piece {
	snippets, statements := g.snippets("log"), g.logStatements(2)
	if len(snippets) > 0 && len(statements) > 0 {
		snippets = append(snippets, assume("", "Fastly does not say whether log snippets run before the logging endpoints write their lines, and they are taken to."))
	}
	return append(snippets, statements...)
}

// logStatements returns the code of the endpoints that have one version of the format. Version 1 logs in vcl_deliver, and 2 in vcl_log.
func (g *generator) logStatements(version int) []piece {
	groups := g.newGrouping("RESPONSE")
	groups.isUnproven = version == 1
	for _, endpoint := range byName(g.Endpoints) {
		switch {
		case endpoint.Placement.Text != "":
		case endpoint.Placement.Unknown || endpoint.FormatVersion.Unknown || endpoint.Condition.Unknown:
			if version == 2 {
				groups.unplaced = append(groups.unplaced, unknownCode(endpoint.Block))
			}
		case (endpoint.FormatVersion.Value == 1) == (version == 1):
			group := groups.of(endpoint.Object, &endpoint.Condition)
			group.endpoints = append(group.endpoints, endpoint)
		}
	}
	pieces := groups.all(func(group *group) (pieces []piece) {
		for _, endpoint := range group.endpoints {
			pieces = append(pieces, endpoint.statement()...)
		}
		return pieces
	})
	for i := range pieces {
		if pieces[i].rank == "" {
			pieces[i].tie = 0 // No line depends on another.
		}
	}
	return pieces
}

// logLine is a format as the terms of a log statement.
type logLine struct {
	format *Source
	terms  fragment
	// text is what the format has had as plain text since the last term.
	text strings.Builder
	// expressions has the user's own VCL among the terms.
	expressions []fragment
	// isDoubtful is true if the format has something whose meaning at Fastly is not certain.
	isDoubtful bool
}

func (e *Endpoint) statement() []piece {
	line := &logLine{format: &e.Format}
	switch {
	case e.Format.Unknown:
		line.add(own(unknownValue))
	case e.FormatVersion.Value == 1:
		line.readVersion1()
	default:
		line.readVersion2()
	}
	line.add(nil)
	name := literal(&Source{Text: " " + e.Name + " :: ", Unknown: e.NameUnknown, Sensitive: e.NameSensitive})
	statement := code(e.Block, `log "syslog " req.service_id @@;`, name, line.terms)
	for _, expression := range line.expressions {
		statement.parts = append(statement.parts, code(e.Block, "log @;", expression))
	}
	if line.isDoubtful {
		return []piece{assume("", "The format of %s has a directive or an escape whose meaning at Fastly is not certain, so its line may differ.", e.Block), statement}
	}
	return []piece{statement}
}

// add appends the pending text, and then a term.
func (l *logLine) add(term fragment) {
	if l.text.Len() > 0 {
		l.terms = slices.Concat(l.terms, own(" "), quoted(l.text.String(), l.format.Sensitive))
		l.text.Reset()
	}
	if term != nil {
		l.terms = append(append(l.terms, span{text: " "}), term...)
	}
}

// addCode appends the VCL that a directive stands for.
func (l *logLine) addCode(text string) { l.add(fragment{{text: text, sensitive: l.format.Sensitive}}) }

var version1Directives = map[string]string{
	"%b": "resp.http.Content-Length", "%h": "req.http.Fastly-Client-IP", "%l": `{""-""}`, "%u": `{""-""}`,
	"%r": `req.method " " req.url`, "%>s": "resp.status", "%t": "now",
}

// version1Terms finds the directives of version 1, and the commonest of the variables that it takes without any mark.
var version1Terms = regexp.MustCompile(`%>s|%[bhlurt]|\b(?:(?:req|resp)\.http\.[\w-]+|req\.(?:url|method|request)|resp\.status|client\.ip|now)(?:\s|$)`)

func (l *logLine) readVersion1() {
	text, at := l.format.Text, 0
	addText := func(plain string) {
		l.text.WriteString(plain)
		l.isDoubtful = l.isDoubtful || strings.TrimSpace(plain) != ""
	}
	for _, match := range version1Terms.FindAllStringIndex(text, -1) {
		addText(text[at:match[0]])
		term := strings.TrimSpace(text[match[0]:match[1]])
		at = match[0] + len(term)
		if directive := version1Directives[term]; directive != "" {
			term = directive
		}
		l.addCode(term)
	}
	addText(text[at:])
}

// version2Directives has the VCL for each directive that takes no argument.
var version2Directives = map[byte]string{
	'a': "req.http.Fastly-Client-IP", 'h': "req.http.Fastly-Client-IP", 'A': "server.ip",
	'B': "resp.body_bytes_written", 'b': `if(resp.body_bytes_written == 0, "-", "" resp.body_bytes_written)`,
	'I': "req.bytes_read", 'O': "resp.bytes_written", 'D': "time.elapsed.usec", 'T': "time.elapsed.sec",
	'f': "req.url.path", 'U': "req.url.path", 'q': `if(std.strlen(req.url.qs) > 0, "?" req.url.qs, "")`,
	'H': "req.proto", 'm': "req.method", 'r': `req.method " " req.url " " req.proto`, 's': "resp.status",
	'v': "req.http.host", 'V': "req.http.host", 'X': `if(resp.completed, "+", "X")`,
	't': `strftime({"[%d/%b/%Y:%H:%M:%S %z]"}, time.start)`,
	'k': `"0"`, 'p': `"80"`, 'l': `"-"`, 'u': `"-"`, 'P': `"-"`, 'R': `"-"`,
}

// guessedDirectives are those whose VCL follows what they mean to Apache. Fastly's guides to log formats confirm the others.
const guessedDirectives = "RTVX"

func (l *logLine) readVersion2() {
	text := l.format.Text
	for at := 0; at < len(text); {
		plain, _, found := strings.Cut(text[at:], "%")
		l.text.WriteString(plain)
		l.isDoubtful = l.isDoubtful || strings.Contains(plain, `\`)
		if at += len(plain); !found {
			return
		}
		end := l.readDirective(at + 1)
		if end < 0 {
			l.text.WriteByte('%')
			l.isDoubtful, end = true, at+1
		}
		at = end
	}
}

// readDirective adds the directive that follows a percent sign, and returns where it ends, or -1 if there is none.
func (l *logLine) readDirective(at int) int {
	text := l.format.Text
	// These choose between the first and the last request of a redirect within Apache, and mean nothing here.
	if at < len(text) && (text[at] == '>' || text[at] == '<') {
		l.isDoubtful = l.isDoubtful || text[at] == '<'
		at++
	}
	switch {
	case at == len(text):
		return -1
	case text[at] == '%':
		l.text.WriteByte('%')
		return at + 1
	case version2Directives[text[at]] != "":
		l.addCode(version2Directives[text[at]])
		l.isDoubtful = l.isDoubtful || strings.IndexByte(guessedDirectives, text[at]) >= 0
		return at + 1
	case text[at] != '{':
		return -1
	}
	end := at + 1
	for ; end < len(text) && text[end] != '}'; end++ {
		if text[end] == '\\' {
			end++
		}
	}
	if end+1 >= len(text) {
		return -1
	}
	if text[end+1] == 'V' {
		l.addExpression(at+1, end)
	} else if term := directiveWithArgument(text[end+1], text[at+1:end]); term != "" {
		l.addCode(term)
	} else {
		return -1
	}
	return end + 2
}

// addExpression adds the VCL of a %{…}V, without the backslashes that the format needs.
func (l *logLine) addExpression(start, end int) {
	var expression fragment
	text, hasQuote := l.format.Text, false
	for at := start; at < end-1; at++ {
		if text[at] == '\\' && strings.IndexByte(`{}\"`, text[at+1]) >= 0 {
			expression = append(expression, pastedPart(l.format, start, at)...)
			at++
			start, hasQuote = at, hasQuote || text[at] == '"'
		}
	}
	// The line break ends a comment.
	expression = slices.Concat(expression, pastedPart(l.format, start, end), own("\n"))
	if hasQuote { // It is not known what Fastly makes of a quote that the format escapes.
		expression, l.isDoubtful = doubted(expression), true
	}
	l.expressions = append(l.expressions, expression)
	l.add(expression)
}

var plainHeaderName = regexp.MustCompile(`^[\w.-]+$`)

// directiveWithArgument returns the VCL for a directive such as %{Referer}i, or "" if there is no such directive.
func directiveWithArgument(letter byte, argument string) string {
	if prefix := map[byte]string{'i': "req.http.", 'o': "resp.http.", 'C': "req.http.Cookie:"}[letter]; prefix != "" && plainHeaderName.MatchString(argument) {
		return prefix + argument
	}
	switch letter {
	case 'e', 'n', 'P':
		return `"-"`
	case 'p':
		return `if(req.is_ssl, "443", "80")`
	case 't':
		instant := "time.start"
		if rest, isEnd := strings.CutPrefix(argument, "end:"); isEnd {
			instant, argument = "time.end", rest
		}
		argument = strings.TrimPrefix(argument, "begin:")
		if slices.Contains([]string{"sec", "msec", "usec", "msec_frac", "usec_frac"}, argument) {
			return instant + "." + argument
		}
		return "strftime(" + quoted(argument, false)[0].text + ", " + instant + ")"
	}
	return ""
}
