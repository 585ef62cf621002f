package depfile

import (
	"strings"
	"testing"
)

func TestNamesAreEscaped(t *testing.T) {
	got, err := Bytes([]Rule{{"./out/a b.json", []string{"$(shell x).bin", "c:d#.bin", ".IGNORE", "100%.bin", "Tür (1).bin"}}})
	want := `out/a\ b.json: \
  $$(shell\ x).bin \
  c\:d\#.bin \
  .IGNORE \
  100%.bin \
  Tür\ (1).bin
$$(shell\ x).bin:
Tür\ (1).bin:
c\:d\#.bin:
`
	if err != nil || string(got) != want {
		t.Errorf("got %v\n%s\nwant\n%s", err, got, want)
	}
}

func TestNamesThatMakeWouldObeyAreRefused(t *testing.T) {
	for _, name := range []string{"a;rm b", "a\n\trm b", "SHELL=x", "a|b", "*.bin", "lib(member)", "~root", "a&"} {
		if _, err := Bytes([]Rule{{"out", []string{name}}}); err == nil || strings.Contains(err.Error(), "\n") {
			t.Errorf("the input %q gave %v", name, err)
		}
	}
	if _, err := Bytes([]Rule{{"100%.json", nil}}); err == nil {
		t.Error("a target that would be a pattern was accepted")
	}
}
