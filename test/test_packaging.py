"""vdialects works when it is installed away from its checkout. These tests need a package index."""

import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if name != "PYTHONPATH" and not name.startswith("GIT_")
}


def run(*command, folder, **variables):
    environment = ENVIRONMENT | variables
    done = subprocess.run(command, cwd=folder, env=environment, text=True, capture_output=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def as_wheel(source):
    """Goes through the source distribution, as a release does."""
    run(sys.executable, "-m", "build", "--outdir", source.parent / "dist", folder=source)
    [wheel] = (source.parent / "dist").glob("*.whl")
    packed = set(zipfile.ZipFile(wheel).namelist())
    for folder, package in (("vdialects", "vdialects"), ("transforms", "vdialects/transforms")):
        files = (path for path in (source / folder).rglob("*") if path.is_file())
        assert not {f"{package}/{path.relative_to(source / folder)}" for path in files} - packed
    return wheel


def as_git_url(source):
    author = ("-c", "user.name=test", "-c", "user.email=test@example.org")
    for words in (("init",), ("add", "."), ("commit", "--no-gpg-sign", "-m", "Snapshot")):
        run("git", *author, *words, folder=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [as_wheel, as_git_url])
def test_installed_vdc_and_xdsl_opt_print_the_same_assembly(tmp_path, package):
    source, programs = tmp_path / "source", tmp_path / "venv" / "bin"
    for folder in ("vdialects", "transforms"):
        caches = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / folder, source / folder, symlinks=True, ignore=caches)
    for file in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / file, source)
    run(sys.executable, "-m", "venv", "--without-pip", "venv", folder=tmp_path)
    pip = (sys.executable, "-m", "pip", "--python", programs / "python")
    run(*pip, "install", "--no-compile", package(source), folder=tmp_path)
    shutil.rmtree(source)

    example = shutil.copy(ROOT / "examples" / "saxpy.mlir", tmp_path)
    ours = run(programs / "vdc", "compile", example, "--target", "sve", folder=tmp_path)
    pipeline = ("-p", "vd-compile{target=sve}", "-t", "vd-asm")
    assert run(programs / "xdsl-opt", example, *pipeline, folder=tmp_path) == ours
    assert "saxpy:" in ours and "ld1w" in ours
    (tmp_path / "next.c").write_text("#include <stdint.h>\nuint8_t f(uint8_t x) { return x + 1; }")
    assert run(programs / "vdc", "run", "next.c", "41", folder=tmp_path).split()[-1] == "42"
    ran = run(programs / "vdc", "run", example, "2", "[1, 2]", "[10, 20]", folder=tmp_path)
    assert ran == "y = [12.0, 24.0]\n"
    if package is as_wheel:
        use_without_other_programs(programs, tmp_path)
        plug_in_a_target(pip, programs, tmp_path)


def use_without_other_programs(programs, folder):
    shutil.copytree(ROOT / "examples", folder / "examples")
    script = shutil.copy(ROOT / "test" / "first_steps.py", folder)
    output = run(programs / "python", script, folder=folder, PATH=str(programs))
    kernels = sum(path.is_file() for path in (ROOT / "examples").iterdir())
    assert output.count("left out: instruction selection and all after it") == kernels
    assert "the first stage that goes wrong is 'fold-tail'" in output


def plug_in_a_target(pip, programs, folder):
    project = folder / "examples" / "projects" / "embedding"
    run(*pip, "install", "--no-deps", project, folder=folder)
    check_types_strictly(project, programs)
    lowering = (programs / "dsp-opt", project / "channel.mlir", "-p", "dsp-to-vloop")
    (folder / "lowered.mlir").write_text(run(*lowering, folder=folder))
    assert "bset" in run(
        programs / "vdc", "compile", "lowered.mlir", "-t", "rvv-zbs", folder=folder
    )


def check_types_strictly(project, programs):
    """Against the installed wheel. A wrong operand name shows that its types are really read."""
    sources = "".join(path.read_text() for path in (project / "dsp_opt").glob("*.py"))
    assert not re.search(r"\bcast\b|ignore|\bAny\b", sources)
    pyright = (sys.executable, "-m", "pyright", "--pythonpath", programs / "python")
    assert "0 errors, 0 warnings" in run(*pyright, folder=project)
    wrong = "from vdialects.extending import svec\ndef f(op: svec.AddOp) -> object: return op.left"
    (project / "dsp_opt" / "wrong.py").write_text(wrong)
    done = subprocess.run(pyright, cwd=project, env=ENVIRONMENT, text=True, capture_output=True)
    assert 'Cannot access attribute "left" for class "AddOp"' in done.stdout
