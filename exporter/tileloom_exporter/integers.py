"""Rewriting a graph to compute on 32-bit integers, since WebGPU leaves work on 64-bit ones to the CPU."""

from collections.abc import Sequence

import onnx
from onnx.defs import OpSchema, get_schema
from onnx.helper import make_node
from onnxscript.optimizer import remove_unused_nodes

WIDE, NARROW = onnx.TensorProto.INT64, onnx.TensorProto.INT32
# Those that onnxruntime can do on 32 bits on every device.
OPERATORS = {
    *("Add", "Sub", "Mul", "Div", "Where"),
    *("Equal", "Less", "LessOrEqual", "Greater", "GreaterOrEqual"),
    *("Cast", "Concat", "Expand", "Gather", "Reshape", "ScatterElements", "Shape", "Squeeze", "Unsqueeze"),
}


def narrow_integers(model: onnx.ModelProto, opset: int) -> None:
    """Inputs, outputs and arithmetic on shapes keep their types.

    A node reads the narrow twin of each wide input that it can. A wide copy of its result stays only if it is read.
    """
    graph = model.graph
    _spell_out_remainders(graph)
    wide = _wide_values(model)
    from_inputs = {value.name for value in graph.input}  # as opposed to constants and shapes
    twins: set[str] = set()
    nodes = []
    for node in graph.node:
        nodes.append(node)
        if from_inputs.isdisjoint(node.input):
            continue
        if node.op_type != "Shape":
            from_inputs.update(node.output)
        if node.op_type not in OPERATORS:
            continue
        schema = get_schema(node.op_type, opset)
        narrowed_types = set()
        for place, name in enumerate(node.input):
            parameter = _parameter(schema.inputs, place)
            is_ready_index = parameter.type_str == "Tind" and name not in twins  # WebGPU reads wide indices
            if name in wide and "tensor(int32)" in parameter.types and not is_ready_index:
                if name not in twins:
                    nodes.insert(-1, make_node("Cast", [name], [_twin(name)], f"narrow {name}", to=NARROW))
                    twins.add(name)
                node.input[place] = _twin(name)
                narrowed_types.add(parameter.type_str)
        for place, name in enumerate(node.output):
            if _parameter(schema.outputs, place).type_str in narrowed_types:
                node.output[place] = _twin(name)
                twins.add(name)
                nodes.append(make_node("Cast", [_twin(name)], [name], f"widen {name}", to=WIDE))
    graph.ClearField("node")
    graph.node.extend(nodes)
    remove_unused_nodes(model)


def _spell_out_remainders(graph: onnx.GraphProto) -> None:
    """WebGPU has no Mod. Div rounds towards zero, so a second round gives the result the divisor's sign."""
    nodes = []
    for node in graph.node:
        is_on_floats = any(attribute.name == "fmod" and attribute.i for attribute in node.attribute)
        if node.op_type != "Mod" or is_on_floats:
            nodes.append(node)
            continue
        [dividend, divisor], [result] = node.input, node.output
        signed, shifted = f"{result}.signed", f"{result}.shifted"
        nodes += _remainder(dividend, divisor, signed)
        nodes.append(make_node("Add", [signed, divisor], [shifted], shifted))
        nodes += _remainder(shifted, divisor, result)
    graph.ClearField("node")
    graph.node.extend(nodes)


def _remainder(dividend: str, divisor: str, result: str) -> list[onnx.NodeProto]:
    quotient, multiple = f"{result}.quotient", f"{result}.multiple"
    return [
        make_node("Div", [dividend, divisor], [quotient], quotient),
        make_node("Mul", [quotient, divisor], [multiple], multiple),
        make_node("Sub", [dividend, multiple], [result], result),
    ]


def _wide_values(model: onnx.ModelProto) -> set[str]:
    graph = onnx.shape_inference.infer_shapes(model).graph
    values = [*graph.input, *graph.value_info, *graph.output]
    computed = {value.name for value in values if value.type.tensor_type.elem_type == WIDE}
    return computed | {tensor.name for tensor in graph.initializer if tensor.data_type == WIDE}


def _parameter(parameters: Sequence[OpSchema.FormalParameter], place: int) -> OpSchema.FormalParameter:
    return parameters[min(place, len(parameters) - 1)]  # the last one may repeat


def _twin(name: str) -> str:
    return f"{name}.int32"
