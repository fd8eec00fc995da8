"""A small path tracer. numba compiles the same functions for the CPU and for CUDA."""
