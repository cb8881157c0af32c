package vcl

import (
	_ "embed"
	"iter"
	"slices"
	"strings"
	"sync"
)

// subroutines are the built-in subroutines without their prefix, in the order of the bits of a scope.
var subroutines = []string{"recv", "hash", "hit", "miss", "pass", "fetch", "error", "deliver", "log"}

// scope is a set of built-in subroutines.
type scope uint16

const (
	everywhere scope = 1<<9 - 1
	// inPipe stands for vcl_pipe, in which no table says what is allowed.
	inPipe scope = 1 << 9
)

// scopeOf takes "all", or names that are separated by commas.
func scopeOf(names string) (s scope) {
	for name := range strings.SplitSeq(names, ",") {
		if i := slices.Index(subroutines, name); i >= 0 {
			s |= 1 << i
		} else if name == "all" {
			return everywhere
		}
	}
	return s
}

// builtInScope returns the scope of a subroutine such as vcl_recv, and 0 for a custom one.
func builtInScope(name string) scope {
	if name == "vcl_pipe" {
		return inPipe
	}
	if i := slices.Index(subroutines, strings.TrimPrefix(name, "vcl_")); i >= 0 && strings.HasPrefix(name, "vcl_") {
		return 1 << i
	}
	return 0
}

func (s scope) String() string {
	var names []string
	for i, name := range subroutines {
		if s&(1<<i) != 0 {
			names = append(names, "vcl_"+name)
		}
	}
	return inWords(names, "and")
}

func inWords(words []string, conjunction string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " " + conjunction + " " + words[len(words)-1]
}

// valueType is a type as VCL spells it. It is empty where the type is not known.
type valueType string

const (
	stringType  valueType = "STRING"
	integerType valueType = "INTEGER"
	floatType   valueType = "FLOAT"
	boolType    valueType = "BOOL"
	timeType    valueType = "TIME"
	rtimeType   valueType = "RTIME"
	ipType      valueType = "IP"
	backendType valueType = "BACKEND"
	aclType     valueType = "ACL"
	regexType   valueType = "REGEX"
	voidType    valueType = "VOID"
)

var declarableTypes = []valueType{stringType, integerType, floatType, boolType, timeType, rtimeType, ipType, backendType, aclType, regexType}

func (t valueType) isNumber() bool {
	return t == integerType || t == floatType || t == rtimeType || t == timeType
}

type variable struct {
	valueType        valueType
	read, set, unset scope
	unproven         bool
}

type function struct {
	result valueType
	// parameters has a type, several joined by |, or in lower case the kind of a bare word.
	parameters []string
	required   int
	repeats    bool
	allowed    scope
	unproven   bool
}

var (
	//go:embed variables.txt
	variablesText string
	//go:embed functions.txt
	functionsText string
)

// tableRows yields each name in a table with the words of the line that describes it.
func tableRows(table string) iter.Seq2[string, []string] {
	return func(yield func(string, []string) bool) {
		var description []string
		for line := range strings.Lines(table) {
			if !strings.HasPrefix(line, " ") {
				description = strings.Fields(line)
				continue
			}
			for name := range strings.FieldsSeq(line) {
				if !yield(name, description) {
					return
				}
			}
		}
	}
}

func scopeAfter(prefix string, description []string) scope {
	for _, word := range description {
		if names, found := strings.CutPrefix(word, prefix); found {
			return scopeOf(names)
		}
	}
	return 0
}

var variables = sync.OnceValue(func() map[string]*variable {
	all := map[string]*variable{}
	for name, words := range tableRows(variablesText) {
		all[name] = &variable{valueType(words[0]), scopeAfter("read=", words), scopeAfter("set=", words), scopeAfter("unset=", words), slices.Contains(words, "unproven")}
	}
	return all
})

var functions = sync.OnceValue(func() map[string]*function {
	all := map[string]*function{}
	for name, words := range tableRows(functionsText) {
		result, list, _ := strings.Cut(strings.TrimSuffix(words[0], ")"), "(")
		f := &function{result: valueType(result), repeats: strings.HasSuffix(list, "..."), allowed: scopeAfter("in=", words), unproven: slices.Contains(words, "unproven")}
		for _, parameter := range strings.FieldsFunc(strings.TrimSuffix(list, "..."), func(r rune) bool { return r == ',' }) {
			parameter, optional := strings.CutSuffix(parameter, "?")
			if f.parameters = append(f.parameters, parameter); !optional {
				f.required++
			}
		}
		all[name] = f
	}
	return all
})

// lookUpVariable returns nil for a name that the table lacks. Wildcard is the part of the name that a * in the table stands for.
func lookUpVariable(name string) (v *variable, wildcard string) {
	if v := variables()[name]; v != nil {
		return v, ""
	}
	if object, header, isHeader := strings.Cut(name, ".http."); isHeader {
		return variables()[object+".http.*"], header
	}
	if group, isGroup := strings.CutPrefix(name, "re.group."); isGroup && strings.Trim(group, "0123456789") == "" {
		return variables()["re.group.*"], ""
	}
	kind, rest, _ := strings.Cut(name, ".")
	// A declared name may have dots, and what follows it has one part or two.
	for range 2 {
		end := strings.LastIndexByte(rest, '.')
		if end < 0 {
			break
		}
		rest = rest[:end]
		if v := variables()[kind+".*"+name[len(kind)+1+end:]]; v != nil {
			return v, rest
		}
	}
	return nil, ""
}

// actions has the subroutines in which each action may be returned.
var actions = map[string]scope{
	"lookup": scopeOf("recv"), "upgrade": scopeOf("recv"), "pipe": scopeOf("recv"), "challenge": scopeOf("recv"),
	"hash": scopeOf("hash"), "fetch": scopeOf("miss"), "hit_for_pass": scopeOf("fetch"),
	"pass":          scopeOf("recv,hit,miss,pass,fetch"),
	"error":         scopeOf("recv,hit,miss,pass,fetch"),
	"restart":       scopeOf("recv,hit,fetch,error,deliver"),
	"deliver":       scopeOf("hit,fetch,error,deliver,log"),
	"deliver_stale": scopeOf("miss,fetch,error"),
}

// statementScopes has the statements that only some subroutines allow.
var statementScopes = map[string]scope{
	"error": actions["error"], "restart": actions["restart"], "synthetic": scopeOf("error"), "synthetic.base64": scopeOf("error"),
}

// protectedHeaders may be read and never changed. They are in lower case.
var protectedHeaders = []string{
	"content-length", "content-range", "expect", "fastly-ff", "proxy-authenticate", "proxy-authorization", "te", "trailer", "transfer-encoding", "upgrade",
}

// laterVarnish has Fastly's way to write what Varnish 3 and later write differently.
var laterVarnish = map[string]string{
	"vcl_backend_response": "vcl_fetch", "vcl_backend_fetch": "vcl_miss and vcl_pass", "vcl_backend_error": "vcl_error", "vcl_synth": "vcl_error",
	"req.backend_hint": "req.backend", "bereq.backend": "req.backend", "beresp.uncacheable": "beresp.cacheable", "beresp.keep": "beresp.stale_if_error",
	"resp.reason": "resp.response", "beresp.reason": "beresp.response", "obj.reason": "obj.response", "bereq.retries": "req.restarts",
	"synth": `error 404 "Not found";`, "hash_data": "set req.hash += req.url;", "std.log": "log", "retry": "restart", "purge": "return(lookup)",
}

func varnishHint(word string) string {
	if ours, known := laterVarnish[word]; known {
		return "that is from a later Varnish, and Fastly has " + ours
	}
	return ""
}
