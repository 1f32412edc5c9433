"""Model files, and running their graphs on a device."""

import os

# onnxruntime reads this when it is imported; its API call for the same comes too late.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
