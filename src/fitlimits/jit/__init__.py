"""A tracing compiler: Python functions on SIMD vectors become machine code, through LLVM.

Start at `batches.run`, which compiles a function and calls it on many problems. Inside that
function, `lanes` supplies the numbers, `arrays` the memory, `tracing` the loops and branches, and
`duals` the derivatives. docs/methods/sweep.md has an example.
"""
