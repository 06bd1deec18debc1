package sql

import (
	"strconv"
	"strings"
)

func cast(at Node, x Expr, typeName string) *Cast {
	return &Cast{Node: at, X: x, Type: TypeName{Node: at, Name: typeName}}
}

// castSuffix translates ::type as COLLATE, MySQL's tightest suffix.
func (t *translator) castSuffix() {
	node := &Cast{Node: t.here()}
	t.operator(mysqlOperator[rankCast], func(x ...Expr) Expr {
		node.X = x[0]
		return node
	})
	t.next()
	node.Type = t.typeName()
}

func (t *translator) castCall() {
	node := &Cast{Node: t.here(), Try: t.is("try_cast")}
	t.at += 2
	t.standIn(node, func(s *slots) { t.argument(s, into(&node.X)) })
	t.expect("as")
	node.Type = t.typeName()
	t.expect(")")
}

func (c *cursor) typeName() TypeName {
	if !c.peek().isName() && !c.is("binary") || c.isAny("between", "precision", "values", "exists") {
		c.expected("a type")
	}
	if c.isAny("struct", "map", "row", "enum") {
		c.refuse(c.peek().pos, "the type "+c.upperWord())
	}
	name := c.typeWords()
	if c.is("(") {
		c.bracketed(func() {
			modifier, err := strconv.Atoi(c.peek().value)
			if err != nil || c.peek().kind != numberToken {
				c.expected("a whole number")
			}
			name.Modifiers = append(name.Modifiers, modifier)
			c.next()
		})
	}
	c.timeZone(&name)
	return name
}

// typeWords reads a type's name, which may be two words.
func (c *cursor) typeWords() TypeName {
	name := TypeName{Node: c.here()}
	switch {
	case c.accept("double", "precision"):
		name.Name = "double"
	case c.accept("character", "varying"), c.accept("char", "varying"):
		name.Name = "varchar"
	default:
		name.Name = strings.ToLower(c.next().value)
	}
	return name
}

func (c *cursor) timeZone(name *TypeName) {
	if name.Name != "time" && name.Name != "timestamp" {
		return
	}
	if c.accept("with", "time", "zone") {
		name.Name += "tz"
	} else {
		c.accept("without", "time", "zone")
	}
}

// typedLiteral translates DATE '2020-01-01' and its like, if one is next.
func (t *translator) typedLiteral() bool {
	if following := t.ahead(1); !t.peek().isName() || following.kind == symbolToken && following.key != "(" {
		return false
	}
	trial := t.cursor
	name := trial.typeName()
	text := trial.next()
	if text.kind != stringToken {
		return false
	}
	t.leaf(&Cast{Node: name.Node, X: &Literal{Node: Node{text.pos}, Kind: String, Text: text.value}, Type: name})
	t.cursor = trial
	return true
}

// intervalUnit returns the singular of a unit's name, or "" for another word.
func intervalUnit(word string) string {
	switch word {
	case "centuries":
		return "century"
	case "millennia":
		return "millennium"
	}
	unit := strings.TrimSuffix(word, "s")
	if listed(" millennium century decade year quarter month week day hour minute second millisecond microsecond ", unit) {
		return unit
	}
	return ""
}

// interval translates an INTERVAL literal, if one is next. Otherwise the word
// is a column's name.
func (t *translator) interval() bool {
	if !t.is("interval") {
		return false
	}
	at, count := t.here(), t.ahead(1)
	if count.key == "-" && intervalUnit(t.ahead(3).key) != "" {
		t.syntaxError(count, "a negative count needs parentheses, as in INTERVAL (-1) DAY")
	}
	if count.kind != stringToken && count.kind != numberToken && count.key != "(" {
		return false
	}
	t.next()
	t.standIn(nil, func(s *slots) {
		var unit string
		t.slot(s, func(e Expr) {
			if s.node = cast(at, e, "interval"); unit != "" {
				s.node = &Interval{Node: at, Count: e, Unit: unit}
			}
		})
		t.operand()
		if unit = intervalUnit(t.peek().key); unit != "" {
			t.next()
		}
	})
	if t.is("to") {
		t.refuse(at.Pos, "an interval with a range of units")
	}
	return true
}
