package sql

import (
	"reflect"
	"strings"
)

// Same reports whether two expressions are written alike, but for spacing and the letter case of names.
func Same(a, b Expr) bool { return sameValue(reflect.ValueOf(a), reflect.ValueOf(b)) }

func sameValue(a, b reflect.Value) bool {
	if !a.IsValid() || !b.IsValid() || a.Type() != b.Type() {
		return !a.IsValid() && !b.IsValid()
	}
	switch a.Kind() {
	case reflect.Pointer, reflect.Interface:
		return sameValue(a.Elem(), b.Elem())
	case reflect.Slice:
		for i := range min(a.Len(), b.Len()) {
			if !sameValue(a.Index(i), b.Index(i)) {
				return false
			}
		}
		return a.Len() == b.Len()
	case reflect.Struct:
		if a.Type() == reflect.TypeFor[Ident]() {
			return strings.EqualFold(a.FieldByName("Name").String(), b.FieldByName("Name").String())
		}
		for i := range a.NumField() {
			if a.Type().Field(i).Name != "Pos" && !sameValue(a.Field(i), b.Field(i)) {
				return false
			}
		}
		return true
	}
	return a.Equal(b)
}
