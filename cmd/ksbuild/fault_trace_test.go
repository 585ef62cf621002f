//go:build linux && amd64

package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

// call is a system call that is about to change a file in the traced program's folder.
type call struct {
	kind   string // create, write, sync, rename, remove, mkdir or chmod
	folder string // the first part of the path
	n      int    // how many calls of this kind came before it in this folder
}

func (c call) String() string { return fmt.Sprintf("%s-%s-%d", c.folder, c.kind, c.n) }

// verdict is what becomes of a call. The zero value lets it run.
type verdict struct {
	errno syscall.Errno // it fails with this
	stall bool          // it never starts, while the other threads go on
}

// fault decides on each call. The whole program waits for the answer, or at least its system calls do.
type fault func(c call, pid int) verdict

// trace runs a program under ptrace and returns its exit code, or -1 after a signal.
// strace cannot serve: it counts calls for each thread, and goroutines change threads.
func trace(t *testing.T, cmd *exec.Cmd, decide fault) (code int, output string) {
	t.Helper()
	runtime.LockOSThread() // only the thread that started a program may trace it
	defer runtime.UnlockOSThread()
	log, err := os.CreateTemp(filepath.Dir(cmd.Dir), "log")
	must(t, err)
	defer log.Close()
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = log, log, &syscall.SysProcAttr{Ptrace: true, Setpgid: true}
	if err := cmd.Start(); err != nil && os.Getenv("KSBUILD_TEST_TOOLS") != "required" {
		t.Skip("cannot trace a program:", err)
	} else {
		must(t, err)
	}
	pid := cmd.Process.Pid
	defer func() { _, _ = cmd.Process.Kill(), cmd.Process.Release() }()
	defer time.AfterFunc(patience, func() { _ = cmd.Process.Kill() }).Stop()

	const exitKill, syscallStop = 0x100000, syscall.SIGTRAP | 0x80
	failing, counts := map[int]syscall.Errno{}, map[call]int{}
	for first := true; ; first = false {
		var status syscall.WaitStatus
		thread, err := syscall.Wait4(-pid, &status, syscall.WALL, nil)
		must(t, err)
		if !status.Stopped() {
			if thread != pid {
				continue
			}
			text, err := os.ReadFile(log.Name())
			must(t, err)
			return status.ExitStatus(), string(text)
		}
		if first {
			must(t, syscall.PtraceSetOptions(pid, syscall.PTRACE_O_TRACESYSGOOD|syscall.PTRACE_O_TRACECLONE|exitKill))
		}
		// From here on, a request fails only if the thread has been killed.
		var regs syscall.PtraceRegs
		signal := status.StopSignal()
		if signal == syscallStop && syscall.PtraceGetRegs(thread, &regs) == nil {
			if errno := failing[thread]; errno != 0 {
				regs.Rax, failing[thread] = -uint64(errno), 0
				_ = syscall.PtraceSetRegs(thread, &regs)
			} else if c, ok := decode(thread, &regs, cmd.Dir); ok {
				counts[c]++
				c.n = counts[c] - 1
				if v := decide(c, pid); v.stall {
					continue
				} else if v.errno != 0 {
					regs.Orig_rax, failing[thread] = ^uint64(0), v.errno // no such call
					_ = syscall.PtraceSetRegs(thread, &regs)
				}
			}
		}
		if signal == syscallStop || signal == syscall.SIGTRAP || signal == syscall.SIGSTOP {
			signal = 0
		}
		_ = syscall.PtraceSyscall(thread, int(signal))
	}
}

// decode returns the call that a thread is entering, if it changes something below dir.
func decode(thread int, regs *syscall.PtraceRegs, dir string) (c call, ok bool) {
	if syscall.Errno(-regs.Rax) != syscall.ENOSYS { // the thread is leaving a call
		return c, false
	}
	byName := map[uint64]string{syscall.SYS_OPENAT: "create", syscall.SYS_RENAMEAT: "rename", syscall.SYS_UNLINKAT: "remove", syscall.SYS_MKDIRAT: "mkdir"}
	byFile := map[uint64]string{syscall.SYS_WRITE: "write", syscall.SYS_PWRITE64: "write", syscall.SYS_FTRUNCATE: "write", syscall.SYS_FSYNC: "sync", syscall.SYS_FCHMOD: "chmod"}
	var path string
	if c.kind = byFile[regs.Orig_rax]; c.kind != "" {
		path, _ = os.Readlink(fmt.Sprintf("/proc/%d/fd/%d", thread, regs.Rdi))
	} else if c.kind = byName[regs.Orig_rax]; c.kind != "" && (c.kind != "create" || regs.Rdx&(syscall.O_CREAT|syscall.O_TRUNC) != 0) {
		name := make([]byte, 256)
		_, _ = syscall.PtracePeekData(thread, uintptr(regs.Rsi), name) // the name may end at a page's edge
		name, _, _ = bytes.Cut(name, []byte{0})
		if path = string(name); !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
	}
	path, ok = strings.CutPrefix(path, dir+"/")
	c.folder, _, _ = strings.Cut(path, "/")
	return c, ok
}
