package cli

import (
	"runtime/debug"
	"testing"
)

func TestAVersionPinsABuildOnlyIfItCoversAllItsCode(t *testing.T) {
	const mc = "dep\t" + module + "\tv1.0.0\n"
	for text, want := range map[string]bool{
		"mod\town\tv1.2.0\n" + mc:                              true,
		"mod\town\tv1.2.0\n" + mc + "=>\tfork\tv1.0.1\th1:x\n": true,
		"mod\town\tv1.2.0\n" + mc + "=>\t../mc\t(devel)\t\n":   false,
		"mod\town\tv1.2.0+dirty\n" + mc:                        false,
		"mod\town\t(devel)\n" + mc:                             false,
	} {
		if info, err := debug.ParseBuildInfo(text); err != nil || pinned(info) != want {
			t.Errorf("want pinned to be %t (%v) for\n%s", want, err, text)
		}
	}
}
