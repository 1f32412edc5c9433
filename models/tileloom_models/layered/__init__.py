"""The map generator for layered maps, whose tile sets have thousands of stacks."""
