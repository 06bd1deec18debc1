package engine

import (
	"context"
	"strings"
	"testing"
	"time"

	"rfq/writer"
)

func TestEachStatementHasItsOwnNow(t *testing.T) {
	session := NewSession(Options{})
	defer session.Close()
	now := func() string {
		var out strings.Builder
		if _, err := session.Run(context.Background(), parsed(t, "select now()"), writer.Stream(&out, "", writer.Options{})); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	first := now()
	time.Sleep(20 * time.Millisecond) // longer than the coarsest clock's tick
	if second := now(); second == first {
		t.Errorf("both statements gave %q", first)
	}
}
