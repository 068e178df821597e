"""A tracing compiler: Python functions on SIMD vectors become machine code, through LLVM."""
