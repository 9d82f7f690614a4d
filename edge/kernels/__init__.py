"""Checked wrappers of the compiled kernels. Names, shapes and checks live here; loops in `kernels/`."""
