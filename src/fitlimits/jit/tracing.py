"""Turn a Python function into machine code by running it once, on symbols in place of numbers.

Arithmetic on a symbol writes an LLVM instruction. So Python's own `if` and `for` act once, while
compiling, which is how one function serves every kernel; `when` and `loop` act in the compiled
code. Compiling a solver takes about a tenth of a second, so nothing is cached on disk.
"""

import ctypes
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from llvmlite import binding, ir

INTEGER, FLOAT = ir.IntType(64), ir.DoubleType()
ADDRESS = ir.PointerType()

FEATURES = ""  # of this processor
with suppress(RuntimeError):  # raised where LLVM cannot list them
    FEATURES = binding.get_host_cpu_features().flatten()

# Writes the instructions of the function that this thread is compiling.
writer: ContextVar[ir.IRBuilder] = ContextVar("writer")


def _index_operator(instruction: str) -> Callable[["Index", "Index | int"], "Index"]:
    return lambda a, b: Index(getattr(writer.get(), instruction)(a.code, Index.of(b).code))


@dataclass(frozen=True)
class Index:
    """A 64-bit integer in compiled code, such as a loop counter. It is the same for all lanes."""

    code: ir.Value

    @staticmethod
    def of(number: "Index | int") -> "Index":
        """Return a Python integer as a constant, and an `Index` as it is."""
        return number if isinstance(number, Index) else Index(INTEGER(number))

    __add__ = __radd__ = _index_operator("add")
    __mul__ = __rmul__ = _index_operator("mul")
    __sub__ = _index_operator("sub")
    __floordiv__ = _index_operator("sdiv")
    __mod__ = _index_operator("srem")

    def clip(self, low: "Index | int", high: "Index | int") -> "Index":
        """Return the nearest number from `low` to `high`."""
        write, code = writer.get(), self.code
        for beyond, end in ("<", Index.of(low).code), (">", Index.of(high).code):
            code = write.select(write.icmp_signed(beyond, code, end), end, code)
        return Index(code)


def loop(start: Index | int, stop: Index | int, step: int = 1) -> Iterator[Index]:
    """Act as `range` in compiled code. Only a `Variable` or memory outlives an iteration."""
    write = writer.get()
    before = write.block
    test, body, after = (write.append_basic_block() for _ in range(3))
    write.branch(test)
    write.position_at_end(test)
    counter = write.phi(INTEGER)
    counter.add_incoming(Index.of(start).code, before)
    write.cbranch(write.icmp_signed("<", counter, Index.of(stop).code), body, after)
    write.position_at_end(body)
    yield Index(counter)
    counter.add_incoming((Index(counter) + step).code, write.block)
    write.branch(test)
    write.position_at_end(after)


def when(index: Index, sign: str, number: int) -> AbstractContextManager[Any]:
    """Act as `if` in compiled code, for the block of a `with`. `sign` is "<", "==" or such."""
    return writer.get().if_then(writer.get().icmp_signed(sign, index.code, INTEGER(number)))


def leave_unless(condition: ir.Value, outcome: int) -> None:
    """Make the compiled function return `outcome` at this point, unless the condition holds."""
    with writer.get().if_then(writer.get().not_(condition), likely=False):
        writer.get().ret(INTEGER(outcome))


def call(name: str, returns: ir.Type, *arguments: ir.Value) -> ir.Value:
    """Call a function of LLVM or of the C library."""
    module, kind = writer.get().module, ir.FunctionType(returns, [a.type for a in arguments])
    return writer.get().call(module.globals.get(name) or ir.Function(module, kind, name), arguments)


def compile_function(body: Callable[..., None], kinds: Sequence[ir.Type]) -> Callable[..., int]:
    """Compile `body` for this processor. Each argument is an INTEGER or an ADDRESS.

    The compiled function returns 0, or the outcome of a `leave_unless` that ended it early.
    """
    function = ir.Function(ir.Module(), ir.FunctionType(INTEGER, kinds), "solve")
    write = ir.IRBuilder(function.append_basic_block())
    token = writer.set(write)
    try:
        body(*function.args)
    finally:
        writer.reset(token)
    write.ret(INTEGER(0))

    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    target = binding.Target.from_triple(binding.get_process_triple())
    machine = target.create_target_machine(binding.get_host_cpu_name(), FEATURES, opt=1, jit=True)
    module = binding.parse_assembly(str(function.module))
    module.triple = machine.triple
    module.verify()
    passes = binding.create_new_module_pass_manager()
    passes.add_sroa_pass()  # keeps variables in registers
    passes.add_aggressive_dce_pass()  # drops whatever no result needs
    passes.run(module, binding.create_pass_builder(machine, binding.PipelineTuningOptions()))
    engine = binding.create_mcjit_compiler(module, machine)
    engine.finalize_object()

    types = [ctypes.c_int64 if kind == INTEGER else ctypes.c_void_p for kind in kinds]
    compiled: Any = ctypes.CFUNCTYPE(ctypes.c_int64, *types)(engine.get_function_address("solve"))
    compiled.engine = engine  # which owns the machine code
    return compiled
