"""What the tests and the benchmark run on a GPU, beside the same on the CPU."""

import numpy as np
import onnx

from tileloom import Generator, WorldModel
from tileloom.engine.devices import CPU, session_options
from tileloom.engine.gpus import open_webgpu
from tileloom.engine.model import Model


def checked(model):
    """Makes the CPU repeat each of the model's passes. The list gains the largest difference of each."""
    on_gpu, on_cpu, differences = model.run, Model(model.path, device="cpu", threads=1).run, []

    def run(feeds):
        outputs = on_gpu(feeds)
        differences.append(float(np.abs(outputs[0] - on_cpu(feeds)[0]).max()))
        return outputs

    model.run = run
    return differences


def draw(path, device, **request):
    """For each map whether the CPU draws the same one, and the largest difference in logits."""
    gpu, cpu = Generator.load(path, device), Generator.load(path, "cpu")
    assert gpu.device != "cpu"
    differences = checked(gpu.network.model)
    pairs = zip(gpu.generate(**request), cpu.generate(**request), strict=True)
    return [np.array_equal(ours.tiles, theirs.tiles) for ours, theirs in pairs], max(differences)


def play(path, device, level, actions):
    """As `draw`, for each frame."""
    gpu, cpu = WorldModel.load(path, device), WorldModel.load(path, "cpu")
    assert gpu.device != "cpu"
    differences = checked(gpu.network.model)
    gpu.network.run = gpu.network.model.run
    gpu.reset(level, seed=0)
    cpu.reset(level, seed=0)
    return [np.array_equal(gpu.step(action), cpu.step(action)) for action in actions], max(differences)


def left_to_the_cpu(path, scratch):
    """The operators that WebGPU does not take, apart from arithmetic on shapes and narrowing the inputs to upload."""
    options = session_options(1)
    options.add_session_config_entry("session.record_ep_graph_assignment_info", "1")
    options.optimized_model_filepath = str(scratch)
    parts = open_webgpu(Model(path).graph, options).get_provider_graph_assignment_info()
    on_cpu = {node.name for part in parts if part.ep_name == CPU for node in part.get_nodes()}
    graph = onnx.load(scratch).graph
    inputs = {value.name for value in graph.input}
    from_inputs, left = set(inputs), []
    for node in graph.node:
        if node.op_type == "MemcpyToHost":  # which waits for the GPU
            left.append(node.op_type)
        if node.op_type != "Shape" and from_inputs.intersection(node.input):
            from_inputs.update(node.output)
            if node.name in on_cpu and not (node.op_type == "Cast" and node.input[0] in inputs):
                left.append(node.op_type)
    return left
