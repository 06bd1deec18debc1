package sql

import (
	"fmt"
	"reflect"
	"strings"
)

// dump prints a tree without its positions, source texts and empty fields.
func dump(tree any) string { return dumpValue(reflect.ValueOf(tree)) }

func dumpValue(v reflect.Value) string {
	var parts []string
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		return dumpValue(v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			parts = append(parts, dumpValue(v.Index(i)))
		}
		return "[" + strings.Join(parts, " ") + "]"
	case reflect.Struct:
	default:
		return fmt.Sprint(v)
	}
	switch node := v.Interface().(type) {
	case Ident:
		if node.Quoted {
			return `"` + node.Name + `"`
		}
		return node.Name
	case Literal:
		return fmt.Sprintf([]string{Null: "null%s", Bool: "%s", Number: "%s", String: "'%s'"}[node.Kind], node.Text)
	case Column:
		return strings.ReplaceAll(strings.Trim(dump(node.Parts), "[]"), " ", ".")
	}
	for field, value := range v.Fields() {
		if !value.IsZero() && field.Name != "Node" && field.Name != "Text" && field.Name != "Source" {
			parts = append(parts, field.Name+"="+dumpValue(value))
		}
	}
	return v.Type().Name() + "(" + strings.Join(parts, " ") + ")"
}

// visit calls f for every struct in a tree.
func visit(v reflect.Value, f func(node any)) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		visit(v.Elem(), f)
	case reflect.Slice:
		for i := range v.Len() {
			visit(v.Index(i), f)
		}
	case reflect.Struct:
		f(v.Interface())
		for _, field := range v.Fields() {
			visit(field, f)
		}
	}
}
