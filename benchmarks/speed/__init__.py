"""Every speed figure in docs/speed.md, from one run: python -m benchmarks.speed"""
