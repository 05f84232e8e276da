"""`vloop.vector` covers its range exactly, wherever that lies among the values of its index."""

import numpy as np
from harness import Call, check_execution

from vdialects.transforms.target.registry import load_target

# It sets one byte for each index, and gives the sum of the counts.
LOOP = """
func.func @{name}(%x: !vloop.ptr, %a: i{bits}, %b: i{bits}) -> i{bits} {{
  %ones = arith.constant dense<1> : vector<{lanes}xi8>
  %zero = vloop.const 0 : i{bits}
  %total = vloop.vector %i, %count, %active = %a until %b lanes {lanes} carry(%sum = %zero) : i{bits} {{
    %done = vloop.sub %i, %a : i{bits}
    %offset = arith.index_castui %done : i{bits} to index
    %at = vloop.ptradd %x, %offset : !vloop.ptr
    svec.store %ones, %at mask %active
    %next = vloop.add %sum, %count : i{bits}
    vloop.yield %next
  }}
  func.return %total : i{bits}
}}
"""  # noqa: E501


def test_no_step_wraps_the_index(target):
    shapes = ["16", "[16]"] if load_target(target).vectors.are_scalable else ["16"]
    source, calls = "", []
    for bits in (8, 16, 32, 64):
        half = 1 << bits - 1
        # Negative numbers stand for the top of the unsigned range.
        ranges = [(-6, -1), (-100, -1), (-33, -1), (-1, -1), (0, 0), (0, 5), (half - 20, 20 - half)]
        for number, lanes in enumerate(shapes):
            name = f"loop{bits}_{number}"
            source += LOOP.format(name=name, bits=bits, lanes=lanes)
            calls += [Call(name, np.zeros(400, "i1"), *each) for each in ranges]
    # Addresses that follow the index itself, and counts that look negative in its eight bits.
    for number, lanes in enumerate(shapes):
        direct = LOOP.format(name=f"direct{number}", bits=8, lanes=lanes)
        source += direct.replace("index_castui %done", "index_castui %i")
        calls += [Call(f"direct{number}", np.zeros(400, "i1"), start, -1) for start in (0, 3, -6)]
    check_execution(source, target, calls)
