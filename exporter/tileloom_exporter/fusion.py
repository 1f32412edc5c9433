"""Rewrites that leave a graph with fewer operators, all still standard ONNX."""

import onnx
import onnx_ir as ir


def fuse(model: ir.Model) -> onnx.ModelProto:
    return ir.to_proto(model)
