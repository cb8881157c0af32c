package vcl

type expressionKind uint8

const (
	stringLiteral expressionKind = iota
	integerLiteral
	floatLiteral
	rtimeLiteral
	boolLiteral
	nameExpression
	callExpression
	ifExpression  // The operands are the condition and the two values.
	parenthesized // There is one operand.
	concatenation
	comparison // Text is the operator.
	logic      // This is !, or a chain of && and ||.
)

type expression struct {
	kind   expressionKind
	offset int32
	// text is a name, an operator, or the value of a string.
	text     string
	operands []*expression
}

func (e *expression) isNumberLiteral() bool {
	return e.kind == integerLiteral || e.kind == floatLiteral || e.kind == rtimeLiteral
}

// unwrapped returns an expression without the parentheses around the whole of it.
func (e *expression) unwrapped() *expression {
	for e.kind == parenthesized {
		e = e.operands[0]
	}
	return e
}

type statementKind uint8

// An if or a switch is kept as its conditions and its blocks, one after another, because no check depends on which branch runs.
const (
	blockStatement statementKind = iota
	conditionStatement
	patternStatement // This is the label of a case that has ~.
	includeStatement
	macroStatement
	unknownCode // This stands for text that may declare locals: a declaration that did not parse, or what may be a macro.
	declareStatement
	setStatement
	unsetStatement
	callStatement
	functionStatement
	returnStatement
	keywordStatement // This is error, restart, esi, synthetic or log.
	gotoStatement
	labelStatement
)

type statement struct {
	kind statementKind
	// offset is that of the name, or of the keyword if there is no name.
	offset int32
	// keyword is the statement's own, the operator of a set, or "local" or "block" in a declaration.
	keyword, name string
	valueType     valueType
	values        []*expression
	body          []*statement
}

// declaration is anything at the top level.
type declaration struct {
	keyword, name string
	offset        int32
	// valueType is the type of a table's values, or of a subroutine's result.
	valueType  valueType
	parameters []*statement
	body       []*statement
	// references are the bare names in a table's values and among a director's members.
	references []*expression
}

// tree is a parsed unit. It has declarations or statements, depending on where the unit is placed.
type tree struct {
	unit         *unit
	declarations []*declaration
	statements   []*statement
	problems     []problem
	// size is about the number of statements, and is what including the text once more costs.
	size int
	// incomplete is true if text that may have declared something was skipped.
	incomplete bool
	// syntaxErrors counts the mistakes in its structure, even if they are reported as warnings.
	syntaxErrors int
}
