"""Several processes give what one does, keep to Make's job server, and leave nothing behind."""

import os
import signal
import subprocess
import sys
from contextlib import closing

import pytest
from commands import environment, run, tool, vdc

from vdialects import api
from vdialects.cli import progress
from vdialects.jobs import parcels, stages
from vdialects.jobs.slots import Slots, slots_for
from vdialects.jobs.workers import share_out
from vdialects.transforms.machine.regalloc.allocate import Allocate
from vdialects.transforms.machine.select.select import Select

SOURCE = """
static int twice(int x) { return x < 2 ? x : twice(x - 1) + twice(x - 2); }
int (*address(void))(int) { return twice; }
void scale(float *a, int n) { for (int i = 0; i < n; i++) a[i] *= 0.3f; }
long long ratio(long long a, long long b) { return a / b; }
double shift(double x) { return x * 0.7 + 0.3f; }
int sum(const int *a, int n) { int s = 0; for (int i = 0; i < n; i++) s += twice(a[i]); return s; }
long long rest(long long a, long long b) { return a % b; }
"""


@pytest.fixture(autouse=True)
def eager(monkeypatch):
    """Even a small file is shared out, and no Make is around."""
    monkeypatch.setattr(stages, "LEAST_SHARED_WEIGHT", 0)
    for name in ("MAKEFLAGS", "MAKELEVEL", "VD_VERIFY"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def children(monkeypatch):
    """Those that were forked. None may be left after the test."""
    forked, fork = [], os.fork
    monkeypatch.setattr(os, "fork", lambda: forked.append(fork()) or forked[-1])
    yield forked
    for process in forked:
        with pytest.raises(ChildProcessError):
            os.waitpid(process, os.WNOHANG)


def compiled(target="sve", **options):
    result = api.compile_source(SOURCE, "k.c", api.Options(target, debug=True, **options))
    decisions = [remark.decision for remark in result.remarks]
    return result.assembly, result.remarks, decisions, api.print_module(result.module)


def test_same_result_as_one_process(target, children, monkeypatch):
    received, unpack = [], parcels.Parcel.unpack_into
    monkeypatch.setattr(
        parcels.Parcel, "unpack_into", lambda p, f: received.append(f.sym_name.data) or unpack(p, f)
    )
    assert compiled(target, jobs=3, explain=True) == compiled(target, explain=True)
    assert len(children) == 3
    # On a 32-bit target the divisions add a helper to the module, which is left to the parent.
    assert {"twice", "address", "scale", "shift", "sum"} <= set(received)


def test_no_fork_unless_asked_and_worth_it(children, monkeypatch):
    compiled()
    compiled(jobs=2, stop_after="select")
    monkeypatch.setattr(stages, "LEAST_SHARED_WEIGHT", 1000)
    compiled(jobs=2)
    assert not children


def test_the_error_is_that_of_the_earliest_stage(scratch, children, monkeypatch):
    def refuse(kind, name):
        def run(self, function, target, run=kind.run):
            if function.sym_name.data == name:
                raise api.CompileError(f"{kind.name} refuses {name}", function)
            run(self, function, target)

        monkeypatch.setattr(kind, "run", run)

    refuse(Allocate, "scale")
    refuse(Select, "rest")
    done = [vdc("compile", scratch("k.c", SOURCE), "-t", "sve", "-j", jobs) for jobs in (1, 2)]
    assert done[0] == done[1] and "error: vd-select refuses rest" in done[1].errors and children


def test_a_bug_in_a_worker_gets_the_usual_report(scratch, children, monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr(Allocate, "run", lambda *_: 1 // 0)
    done = vdc("compile", scratch("k.c", SOURCE), "-t", "sve", "-j2")
    assert done.status == 70 and children
    assert "internal error in the stage 'allocate': ZeroDivisionError" in done.errors


def test_the_work_of_a_killed_worker_is_done_again(children, monkeypatch):
    monkeypatch.setattr(stages, "_compile_alone", lambda *_: os.kill(os.getpid(), signal.SIGKILL))
    assert compiled(jobs=2) == compiled() and children


def test_ctrl_c_ends_the_workers(scratch, children, monkeypatch):
    def interrupt_and_hang(function, *_):
        if function.sym_name.data == "scale":
            os.kill(os.getppid(), signal.SIGINT)
        signal.pause()

    monkeypatch.setattr(stages, "_compile_alone", interrupt_and_hang)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    done = vdc("compile", scratch("k.c", SOURCE), "-t", "sve", "-j2", "-o", "k.s")
    signal.signal(signal.SIGINT, before)
    assert done == (130, "", "") and children and not os.path.exists("k.s")


def test_a_failed_fork_leaves_the_work_to_the_parent(monkeypatch):
    def fork():
        raise BlockingIOError

    monkeypatch.setattr(os, "fork", fork)
    assert compiled(jobs=2) == compiled()


@pytest.fixture(params=["pipe", "fifo"])
def job_server(request, tmp_path, monkeypatch):
    """Its reading and writing end."""
    if request.param == "pipe":
        ends = os.pipe()
        address = "{},{}".format(*ends)
    else:
        os.mkfifo(path := tmp_path / "job server")
        ends = [os.open(path, os.O_RDWR) for _ in range(2)]
        address = "fifo:" + str(path).replace(" ", "\\ ")
    monkeypatch.setenv("MAKEFLAGS", f"k -j9 --jobserver-auth={address} -- X=--jobserver-auth=0,1")
    monkeypatch.setenv("MAKELEVEL", "1")
    yield ends
    for end in ends:
        os.close(end)


@pytest.mark.parametrize("tokens", [b"", b"ab"])
def test_each_further_worker_takes_a_token_and_gives_it_back(job_server, children, tokens):
    os.write(job_server[1], tokens)
    with slots_for(5) as slots:
        answers = dict(share_out(lambda task: bytes([task]), range(8), slots))
    assert answers == {task: bytes([task]) for task in range(8)}
    assert len(children) == 1 + len(tokens)
    os.write(job_server[1], b".")
    assert sorted(os.read(job_server[0], 9)) == sorted(tokens + b".")
    assert os.get_blocking(job_server[0])


def test_giving_up_ends_busy_workers(children):
    answers = share_out(lambda task: signal.pause() if task else b"", range(4), Slots(2))
    with closing(answers):
        assert next(answers) == (0, b"")
    assert len(children) == 2


@pytest.mark.parametrize(
    "flags", ["", "-j", "--jobserver-auth=998,999", "--jobserver-auth=fifo:/dev/null"]
)
def test_one_job_under_make_without_a_server(flags, monkeypatch):
    monkeypatch.setenv("MAKEFLAGS", flags)
    monkeypatch.setenv("MAKELEVEL", "1")
    with slots_for(None) as by_default, slots_for(3) as as_asked:
        assert (by_default.most, as_asked.most) == (1, 3)


def test_real_make_grants_its_spare_slots(scratch, tmp_path):
    script = """
from vdialects.jobs.slots import slots_for
with slots_for(9) as slots:
    print(count := sum(iter(slots.take, False)))
    for _ in range(count):
        slots.give_back()
"""
    scratch("count.py", script)
    scratch("Makefile", f"all:\n\t+@{sys.executable} count.py\n")
    assert run(tool("make"), "-j3", folder=tmp_path) == "3\n"


@pytest.mark.parametrize("is_terminal", [False, True])
def test_progress_shows_only_on_a_terminal(scratch, is_terminal):
    ours, theirs = os.openpty() if is_terminal else os.pipe()
    at_once = "p._QUIET_SECONDS = p._REDRAW_SECONDS = p._LOG_SECONDS = 0"
    code = f"import {progress.__name__} as p; {at_once}; import vdialects.cli.__main__"
    words = ["compile", scratch("k.c", "int one(void) { return 1; }"), "-t", "sve", "-o", "k.s"]
    subprocess.run(
        [sys.executable, "-c", code, *words], stderr=theirs, env=environment(), check=True
    )
    os.write(theirs, b"!")
    shown = b""
    while not shown.endswith(b"!"):
        shown += os.read(ours, 1)
    for end in (ours, theirs):
        os.close(end)
    if is_terminal:
        assert b"k.c: select, function 1 of 1" in shown and shown.endswith(b"\r\x1b[K!")
    else:
        assert shown == b"!"
