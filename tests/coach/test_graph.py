import asyncio

import pytest

from autoreply.coach.graph import END, START, Edge, Graph, TooManySteps


def visit(name, wait=None):
    async def node(visited):
        if wait:
            await wait()
        visited.append(name)

    return node


def fork(left, right):
    edges = [Edge(START, "left"), Edge(START, "right"), Edge("left", "join"), Edge("right", "join")]
    return Graph({"left": left, "right": right, "join": visit("join")}, [*edges, Edge("join", END)])


def loop(times):
    again = Edge("ask", "ask", "again", lambda visited: len(visited) < times)
    return Graph({"ask": visit("ask")}, [Edge(START, "ask"), again, Edge("ask", END)], max_steps=3)


async def test_branches_run_at_once_and_join_once():
    both = asyncio.Barrier(2)
    visited = await asyncio.wait_for(fork(visit("left", both.wait), visit("right", both.wait)).run([]), 30)
    assert (sorted(visited[:2]), visited[2:]) == (["left", "right"], ["join"])


async def test_a_failed_branch_cancels_the_other_and_raises_its_own_error():
    async def fail(_):
        raise KeyError("left")

    visited = []
    with pytest.raises(KeyError):
        await fork(fail, visit("right", asyncio.Event().wait)).run(visited)
    assert visited == []


async def test_a_loop_is_bounded():
    assert await loop(3).run([]) == ["ask"] * 3
    with pytest.raises(TooManySteps):
        await loop(4).run([])


def test_the_diagram_has_every_edge():
    lines = [line.strip() for line in loop(1).mermaid().splitlines()]
    assert lines[-3:] == ["START --> ask", 'ask -. "again" .-> ask', "ask --> END"]


def test_a_misspelt_node_is_refused():
    with pytest.raises(ValueError, match="aks"):
        Graph({"ask": visit("ask")}, [Edge(START, "aks"), Edge("ask", END)])
