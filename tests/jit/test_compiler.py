import numpy as np
import pytest

from fitlimits.gp.kernels import KERNELS
from fitlimits.gp.solvers.levinson import Levinson
from fitlimits.jit import batches
from fitlimits.jit.arrays import call_python
from fitlimits.jit.batches import run
from fitlimits.jit.tracing import Index


def compiled(function, x):
    def body(problem, result, _):
        result[0] = function(problem[0])

    return run(body, (), [x], [], results=1)[0]


@pytest.mark.parametrize(
    "function",
    [
        lambda x: np.exp(700 * x),
        lambda x: np.where(x >= 0.2, np.sqrt(abs(x)), -(x**3)),
        lambda x: np.square(np.clip(x, -0.5, 0.3)),
        lambda x: np.log1p(x) * np.expm1(x) / np.log(2 + x),
        lambda x: np.maximum(np.sin(x), 0.1) * np.minimum(np.cos(x), 0.9) * np.tanh(x) * 2**x,
    ],
)
def test_numpys_functions_compile_to_the_same_values(function):
    x = np.random.default_rng(0).uniform(-1, 1, 10_001)
    np.testing.assert_allclose(compiled(function, x), function(x), rtol=2e-15)


@pytest.mark.parametrize("function", [np.arctan, lambda x: x if x > 0 else -x])
def test_what_cannot_be_compiled_is_an_error(function):
    with pytest.raises(TypeError, match="compiled code"):
        compiled(function, np.ones(1))


def touch(problem, result, work, table, read, written, scratch, entry):
    work[scratch] = problem[read]
    result[written] = work[scratch] + table.starting_at(problem[0])[entry]


@pytest.mark.parametrize(
    ("place", "name", "size"),
    [(0, "problem", 2), (1, "result", 3), (2, "work", 4), (3, "shared", 3)],
)
def test_an_access_just_outside_any_array_is_an_error(place, name, size):
    offsets = np.arange(11) % 3  # so that some lanes have only 3 of the table's 5 entries left

    def reach(index):
        indices = [index if other == place else 0 for other in range(4)]
        return run(touch, (), [offsets, offsets], [np.ones(5), *indices], results=3, work=4)

    reach(size - 1)
    for index in -1, size:
        with pytest.raises(IndexError, match=f"touch reached outside `{name}"):
            reach(index)


def test_checking_bounds_changes_no_result(monkeypatch):
    solver = Levinson(KERNELS["rbf"], np.random.default_rng(0).normal(size=(1, 30)))
    problems = np.zeros(30, int), np.arange(1, 31), np.full((1, 30), 3.0), np.full(30, 0.2)
    checked = np.vstack(solver.terms(*problems))
    monkeypatch.setattr(batches, "check_bounds", False)
    np.testing.assert_array_equal(np.vstack(solver.terms(*problems)), checked)


def through_python(function, problem, result, work):
    work[0] = problem[0]
    call_python(function, [work], Index.of(1))
    result[0] = work[0]


def test_compiled_code_calls_python_and_passes_on_its_exception():
    def invert(values):
        if not values.all():
            raise KeyboardInterrupt
        values **= -1

    x = np.arange(1.0, 20)
    np.testing.assert_allclose(run(through_python, (invert,), [x], [], results=1, work=1)[0], 1 / x)
    with pytest.raises(KeyboardInterrupt):
        run(through_python, (invert,), [x - 15], [], results=1, work=1)
