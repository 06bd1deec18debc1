package sql

// Node is embedded in every node of the tree.
type Node struct {
	// Pos is the byte offset, in the text given to Parse, that an error about
	// the node should point at: its operator, or else its first token.
	Pos int
}

// Position returns Pos, for callers that hold an interface.
func (n Node) Position() int { return n.Pos }

// Ident is a name in the user's letter case, without its quotes. An optional
// Ident is absent when Name is empty: an empty quoted name does not parse.
type Ident struct {
	Node
	Name   string
	Quoted bool
}

// Statement is a *Query, *Explain, *Describe, *CreateView, *DropView or *Copy.
type Statement interface {
	Position() int
	statement()
}

// Explain is EXPLAIN [ANALYZE] of a *Query or a *Copy.
type Explain struct {
	Node
	Analyze   bool
	Statement Statement
}

// Describe asks for a query's columns. DESCRIBE t arrives as SELECT * FROM t.
type Describe struct {
	Node
	Query *Query
}

// CreateView is CREATE [OR REPLACE] [TEMP] VIEW [IF NOT EXISTS]. Every view
// is temporary, so TEMP is not recorded.
type CreateView struct {
	Node
	Name        Ident
	Columns     []Ident
	OrReplace   bool
	IfNotExists bool
	Query       *Query
	// Source is the whole text that the positions in Query refer to. A view
	// outlives the text that is being run when it is used.
	Source string
}

// DropView is DROP VIEW [IF EXISTS].
type DropView struct {
	Node
	Name     Ident
	IfExists bool
}

// Copy is COPY ... TO 'Path'. COPY t TO arrives as SELECT * FROM t.
type Copy struct {
	Node
	Query *Query
	Path  string
	// Options are as in (FORMAT csv, HEADER, DELIMITER ';'). A bare word
	// arrives as a String literal, a missing value as TRUE, and a
	// parenthesised list as a *List.
	Options []NamedArg
}

func (*Query) statement()      {}
func (*Explain) statement()    {}
func (*Describe) statement()   {}
func (*CreateView) statement() {}
func (*DropView) statement()   {}
func (*Copy) statement()       {}
