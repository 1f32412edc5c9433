"""The PyTorch side of Tileloom: networks, data, training, checkpoints and evaluation."""
