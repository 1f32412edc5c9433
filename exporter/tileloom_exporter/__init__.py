"""From a checkpoint, or any PyTorch module that follows the graph contract, to a checked ONNX file."""

from tileloom_exporter.checkpoint import export_checkpoint
from tileloom_exporter.generator import export_generator

__all__ = ["export_checkpoint", "export_generator"]
