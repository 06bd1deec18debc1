package sql

import "strings"

// windowScope holds the windows that one SELECT names, by lower-case name.
type windowScope struct{ named map[string]*Window }

// windowReference is a window that builds on a named one.
type windowReference struct {
	window *Window
	base   Ident
	scope  *windowScope
}

// over translates what follows OVER, as further arguments of the call.
func (t *translator) over(s *slots) *Window {
	window := &Window{Node: t.here()}
	var base Ident
	if t.is("(") {
		base = t.windowSpecification(s, window)
	} else {
		base = t.name()
	}
	if base.Name != "" {
		t.windowUses = append(t.windowUses, windowReference{window, base, t.windows})
	}
	return window
}

// windowClause translates the definitions after WINDOW.
func (t *translator) windowClause(s *slots) {
	scope := t.windows
	scope.named = map[string]*Window{}
	// A window's own expressions see no names, or the tree could have a cycle.
	t.windows = &windowScope{}
	t.list(func() {
		name := t.name()
		t.expect("as")
		window := &Window{Node: t.here()}
		if base := t.windowSpecification(s, window); base.Name != "" {
			reference := windowReference{window, base, scope}
			t.baseWindow(reference) // it must be defined by now
			t.windowDefinitions = append(t.windowDefinitions, reference)
		}
		key := strings.ToLower(name.Name)
		if scope.named[key] != nil {
			t.fail(name.Pos, "the window %q is defined twice", name.Name)
		}
		scope.named[key] = window
	})
	t.windows = scope
}

func (t *translator) windowSpecification(s *slots, window *Window) (base Ident) {
	t.expect("(")
	if t.peek().isName() && !t.isAny("partition", "rows", "range", "groups") {
		base = t.name()
	}
	if t.accept("partition") {
		t.expect("by")
		t.list(func() { t.argument(s, onto(&window.PartitionBy)) })
	}
	if t.accept("order") {
		t.expect("by")
		t.sortKeys(s, &window.OrderBy)
	}
	if t.isAny("rows", "range", "groups") {
		window.Frame = t.frame(s)
	}
	t.expect(")")
	return base
}

func (t *translator) frame(s *slots) *Frame {
	frame := &Frame{Node: t.here(), End: Bound{Kind: CurrentRow}}
	frame.Unit = FrameUnit(strings.ToUpper(t.next().key))
	between := t.accept("between")
	t.bound(s, &frame.Start)
	if between {
		t.expect("and")
		t.bound(s, &frame.End)
	}
	if frame.Start.Kind > frame.End.Kind || frame.Start.Kind == UnboundedFollowing || frame.End.Kind == UnboundedPreceding {
		t.fail(frame.Pos, "this frame starts after it ends")
	}
	if t.accept("exclude") {
		switch {
		case t.accept("current", "row"):
			frame.Exclude = ExcludeCurrentRow
		case t.accept("group"):
			frame.Exclude = ExcludeGroup
		case t.accept("ties"):
			frame.Exclude = ExcludeTies
		case !t.accept("no", "others"):
			t.expected("CURRENT ROW, GROUP, TIES or NO OTHERS")
		}
	}
	return frame
}

func (t *translator) bound(s *slots, bound *Bound) {
	switch {
	case t.accept("unbounded", "preceding"):
		bound.Kind = UnboundedPreceding
	case t.accept("unbounded", "following"):
		bound.Kind = UnboundedFollowing
	case t.accept("current", "row"):
		bound.Kind = CurrentRow
	default:
		t.argument(s, into(&bound.Offset))
		if bound.Kind = Preceding; t.is("following") {
			bound.Kind = Following
		}
		if !t.acceptAny("preceding", "following") {
			t.expected("PRECEDING or FOLLOWING")
		}
	}
}

func (t *translator) baseWindow(reference windowReference) *Window {
	base := reference.scope.named[strings.ToLower(reference.base.Name)]
	if base == nil {
		t.fail(reference.base.Pos, "there is no window named %q; define it with WINDOW %[2]s AS (...)", reference.base.Name, reference.base.Name)
		return &Window{}
	}
	return base
}

// mergeWindows completes every window that builds on a named one.
func (t *translator) mergeWindows() {
	for _, reference := range append(t.windowDefinitions, t.windowUses...) {
		window, base := reference.window, t.baseWindow(reference)
		switch name := reference.base; {
		case window.PartitionBy != nil && base.PartitionBy != nil:
			t.fail(name.Pos, "the window %q already has a PARTITION BY", name.Name)
		case window.OrderBy != nil && base.OrderBy != nil:
			t.fail(name.Pos, "the window %q already has an ORDER BY", name.Name)
		case base.Frame != nil && (window.PartitionBy != nil || window.OrderBy != nil || window.Frame != nil):
			t.fail(name.Pos, "the window %q has a frame, so nothing can be added to it", name.Name)
		}
		window.PartitionBy = append(window.PartitionBy, base.PartitionBy...)
		window.OrderBy = append(window.OrderBy, base.OrderBy...)
		if window.Frame == nil {
			window.Frame = base.Frame
		}
	}
}
