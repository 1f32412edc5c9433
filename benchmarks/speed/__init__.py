"""Every speed figure in docs/methods/speed.md, from one run: python -m benchmarks.speed"""
