"""`vdc run`."""

import pytest

from vdialects.cli.main import main

SOURCE = """
func.func @saxpy(%a: f32, %x: memref<?xf32>, %y: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %x, %c0 : memref<?xf32>
  scf.for %i = %c0 to %n step %c1 {
    %u = memref.load %x[%i] : memref<?xf32>
    %v = memref.load %y[%i] : memref<?xf32>
    %p = arith.mulf %a, %u : f32
    %s = arith.addf %p, %v : f32
    memref.store %s, %y[%i] : memref<?xf32>
  }
  return
}
func.func @corner(%m: memref<2x?xi8, strided<[-1, ?], offset: 5>>, %k: i8) -> (i8, i1) {
  %c1 = arith.constant 1 : index
  %v = memref.load %m[%c1, %c1] : memref<2x?xi8, strided<[-1, ?], offset: 5>>
  memref.store %k, %m[%c1, %c1] : memref<2x?xi8, strided<[-1, ?], offset: 5>>
  %less = arith.cmpi slt, %v, %k : i8
  return %v, %less : i8, i1
}
func.func @double(%p: !vloop.ptr, %unused: !vloop.ptr) {
  %v = vloop.load %p : i16
  %w = vloop.add %v, %v : i16
  vloop.store %w, %p
  return
}
func.func @vscale() -> i32 {
  %v = svec.vscale : i32
  return %v : i32
}
"""


@pytest.fixture
def run(tmp_path, capsys):
    def run(*words, source=SOURCE, file="k.mlir"):
        (path := tmp_path / file).write_text(source)
        status = main(["run", str(path), *words])
        out, err = capsys.readouterr()
        assert (status, err) == (0, "") or (status, out) == (1, "")
        return out or err

    return run


@pytest.mark.parametrize(
    ("words", "output"),
    [
        ("saxpy -1e1 [1,2] [0.1,inf]", "y = [-9.9, inf]\n"),
        ("saxpy 2 [] []", ""),
        ("corner [[1,2],[3,4]] -0x10", "result 1 = 4\nresult 2 = false\nm = [[1, 2], [3, -16]]\n"),
        ("corner [[1,200],[3,4]] 5", "result 1 = 4\nresult 2 = true\nm = [[1, 200], [3, 5]]\n"),
        ("double [20000,1] null", "p = [-25536, 1]\n"),
        ("double u8:[200,0] f32:[]", "p = [144, 1]\n"),
    ],
)
def test_it_prints_results_and_changed_arrays(run, words, output):
    assert run("--function", *words.split()) == output


@pytest.mark.parametrize("bits", ["128", "1024"])
def test_a_target_gives_the_scalar_result(run, target, bits):
    x, options = str(list(range(50))), ("--function=saxpy", f"--target={target}")
    assert (
        run("2", x, x, *options, "--vector-bits", bits) == f"y = {[3.0 * i for i in range(50)]}\n"
    )


@pytest.mark.parametrize(("name", "vscale"), [("sve", 4), ("rvv", 8)])
def test_vector_bits_set_vscale(run, name, vscale):
    assert run("--function=vscale", "-t", name, "--vector-bits=512") == f"result = {vscale}\n"


def test_the_only_public_function_is_the_default(run):
    assert run(source=SOURCE.replace("func @", "func private @", 3)) == "result = 1\n"
    assert "choose a function with --function: saxpy, corner, double, vscale" in run()
    assert "defines no function" in run(source="func.func private @f()")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("saxpi", "saxpy"),
        ("saxpy 1", "k.mlir:2:1: error: saxpy takes 3 arguments, not 1"),
        ("saxpy one [] []", "argument 1 of saxpy needs a number, not 'one'"),
        ("saxpy 1 2 []", "argument 2 of saxpy needs the shape [?], not []"),
        ("saxpy 1 [1, 2]", "ends too early"),
        ("saxpy 1 [1]] []", "has ']' after its end"),
        ("saxpy 1 [1[2]] []", "needs a comma before '['"),
        ("saxpy 1 [1,,2] []", "needs an element before ','"),
        (f"saxpy 1 {'[' * 5000} []", "nests more than 32 lists"),
        ("saxpy 1 [1,2] [1]", "k.mlir:8:5: error: vloop.load reads 4 bytes at offset 4 of array 2"),
        ("corner [[1],[2,3]] 0", "has rows of different lengths"),
        ("corner [[1,2]] 0", "needs the shape [2, ?], not [1, 2]"),
        ("corner [] 0", "needs the shape [2, ?]"),
        ("corner [[1],[2.5]] 0", "needs an integer, not '2.5'"),
        ("corner [[1],[2]] 256", "argument 2 of corner has 256, which does not fit i8"),
        ("double 1 null", "needs a list or null, not '1'"),
        ("double [1] [1]", "argument 2 of double needs the type of its elements"),
        ("double f80:[1] null", "names the type 'f80'"),
    ],
    ids=lambda text: text[:30],
)
def test_wrong_arguments_get_an_error(run, words, message):
    assert message in run("--function", *words.split())


@pytest.mark.parametrize("bits", ["64", "384", "many", "131072"])
def test_a_wrong_vector_length_is_a_wrong_command_line(run, bits, capsys):
    with pytest.raises(SystemExit, match="2"):
        run("--vector-bits", bits)
    assert "not a power of two from 128 to 65536" in capsys.readouterr().err


def test_a_c_pointer_has_the_type_that_the_code_reads_through_it(run):
    source = """unsigned char scale(float *x, float *y, int n) {
      while (n--) *y++ = *x++ * BY;
      return 200;
    }"""
    output = run("[1,2]", "[0,0]", "2", "-DBY=1.5f", source=source, file="k.c")
    assert output == "result = 200\ny = [1.5, 3.0]\n"
