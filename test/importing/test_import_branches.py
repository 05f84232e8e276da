"""Random graphs of `cf` branches take the same path after they are structured."""

import random

import numpy as np
import pytest

BLOCKS, FUEL = 7, 40


def dominators_of(edges):
    above = {0: {0}}
    for block in range(1, BLOCKS):
        sources = [above[s] for s in range(block) if block in edges[s]]
        above[block] = set.intersection(*sources) | {block}
    return above


def random_graph(rng):
    """Each block's successors. BLOCKS is the return, and a branch back goes to a dominator."""
    edges = [[] for _ in range(BLOCKS)]
    for block in range(1, BLOCKS + 1):
        edges[rng.randrange(max(block - 3, 0), block)].append(block)
    for block in range(BLOCKS):
        edges[block] += rng.choices(
            range(block + 1, BLOCKS + 1), k=rng.randrange(not edges[block], 2)
        )
    above = dominators_of(edges)
    for block in range(1, BLOCKS):
        edges[block] += rng.choices(sorted(above[block] - {0}), k=rng.randrange(2))
    return edges, [rng.choice(sorted(above[block] - {block}) or [None]) for block in range(BLOCKS)]


def text_of(edges, seen):
    """A block mixes its argument with a value from a dominator, and logs that."""
    lines = [
        "func.func @f(%picks: memref<?xi32>, %log: memref<?xi32>, %x0: i32, %n0: index) -> i32 {"
    ]
    for block, (targets, source) in enumerate(zip(edges, seen)):
        default, *cases = (f"^b{target}(%v{block}, %m{block} : i32, index)" for target in targets)
        lines += [
            f"^b{block}(%x{block}: i32, %n{block}: index):"
            if block
            else "%one = arith.constant 1 : index",
            f"%k{block} = arith.constant {2 * block + 3} : i32",
            f"%t{block} = arith.muli %x{block}, %k{block} : i32",
            f"%v{block} = arith.addi %t{block}, {'%k0' if source is None else f'%v{source}'} : i32",
            f"memref.store %v{block}, %log[%n{block}] : memref<?xi32>",
            f"%p{block} = memref.load %picks[%n{block}] : memref<?xi32>",
            f"%m{block} = arith.addi %n{block}, %one : index",
            f"cf.switch %p{block} : i32, [default: {default}",
            *(f", {k}: {case}" for k, case in enumerate(cases, 1)),
            "]",
        ]
    return "\n".join([*lines, f"^b{BLOCKS}(%r: i32, %n: index): return %r : i32 }}"])


def walk(edges, seen, picks):
    block, x, values, log = 0, 1, {None: 3}, []
    while block < BLOCKS:
        x = values[block] = (x * (2 * block + 3) + values[seen[block]]) % (1 << 32)
        pick, targets = picks[len(log)], edges[block]
        block = targets[pick if pick < len(targets) else 0]
        log.append(x)
    return log


@pytest.mark.parametrize("bits", [64])
@pytest.mark.parametrize("seed", range(12))
def test_random_graph(load, seed):
    rng = random.Random(seed)
    graph = random_graph(rng)
    f = load(text_of(*graph))
    for _ in range(12):
        picks = rng.choices(range(4), k=FUEL) + [0] * BLOCKS
        wanted, log = walk(*graph, picks), np.zeros(len(picks), np.uint32)
        [result] = f(np.array(picks, np.int32), log, 1, 0)
        assert (log[: len(wanted)].tolist(), result % (1 << 32)) == (wanted, wanted[-1])
        assert not log[len(wanted) :].any()
