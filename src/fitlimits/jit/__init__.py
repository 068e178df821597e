"""A tracing compiler: Python functions on SIMD vectors become machine code, through LLVM.

Start at `batches.run`, which compiles a function and calls it on many problems. Inside that
function, `lanes` supplies the numbers, `arrays` the memory, `tracing` the loops and branches, and
`duals` the derivatives. This sums the first powers of each x, of which each has one lane:

    def powers(problem, result, work, count):
        total = Variable(0.0)
        for _ in loop(0, count):
            total.set((total + 1) * problem[0])
        result[0] = total

    run(powers, (), [np.array([0.5, 1.0, 2.0])], [3], results=1)  # [[0.875, 3, 14]]

Python's own `for` and `if` act while compiling. Only a `Variable`, or memory, carries a value from
one iteration of a `loop` to the next. No bounds are checked unless `batches.check_bounds` is set.
"""
