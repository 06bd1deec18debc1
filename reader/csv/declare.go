package csv

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rfq/vec"
)

// setTypes takes a struct of types by name, a list of types, or a list of name=type.
func (o *options) setTypes(texts, keys []string) error {
	if o.types != nil {
		return errors.New("the types are already given; use only one of columns and types")
	}
	o.typedNames = slices.Clone(keys)
	for _, text := range texts {
		if at := strings.LastIndexAny(text, "=:"); at >= 0 && keys == nil {
			o.typedNames, text = append(o.typedNames, strings.TrimSpace(text[:at])), text[at+1:]
		}
		t, err := typeSpelled(text)
		if err != nil {
			return err
		}
		o.types = append(o.types, t)
	}
	if len(o.typedNames) > 0 && len(o.typedNames) != len(o.types) {
		return errors.New("name the column of every type, or of none")
	}
	return nil
}

func typeSpelled(text string) (vec.Type, error) {
	name, list, _ := strings.Cut(text, "(")
	var modifiers []int
	for item := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == ')' || r == ' ' }) {
		modifier, err := strconv.Atoi(item)
		if err != nil {
			return vec.Type{}, fmt.Errorf("%q is not a type", text)
		}
		modifiers = append(modifiers, modifier)
	}
	return vec.TypeNamed(strings.Join(strings.Fields(name), " "), modifiers...)
}

// declare gives columns the types that the options name.
func (o *options) declare(s *schema) error {
	set := func(col int, t vec.Type) {
		r := reading{Type: t, declared: true, point: cmp.Or(o.point, '.'), grouping: bySpace | byTypography, exponents: true, order: o.order}
		if o.point != 0 {
			r.grouping |= byPunctuation
		}
		s.public[col].Type, s.columns[col].reading, s.columns[col].confirmed = t, r, true
	}
	names := make([]string, len(s.public))
	for col := range s.public {
		if names[col] = s.public[col].Name; o.allVarchar {
			set(col, vec.Varchar.Type())
		}
	}
	if len(o.typedNames) == 0 && len(o.types) > len(names) {
		return fmt.Errorf("CSV option types: %d types were given for %d columns", len(o.types), len(names))
	}
	for col, t := range o.types {
		if len(o.typedNames) > 0 {
			name := o.typedNames[col]
			if col = slices.IndexFunc(names, func(have string) bool { return strings.EqualFold(have, name) }); col < 0 {
				return fmt.Errorf("CSV option types: there is no column %q; did you mean %q?", name, nearest(name, names))
			}
		}
		set(col, t)
	}
	return nil
}
