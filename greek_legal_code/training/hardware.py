"""What the hardware at hand does best."""

import os
from contextlib import AbstractContextManager
from typing import Any

import torch
from transformers import is_torch_xla_available


def choose_precision(use_cpu: bool = False) -> tuple[str, str]:
    """fp32, fp16 or bf16, and why."""
    if not use_cpu and is_torch_xla_available() and os.environ.get("PJRT_DEVICE", "TPU") == "TPU":
        return "bf16", "a TPU"
    if use_cpu or not torch.cuda.is_available():
        return "fp32", "a CPU"
    # torch reports bf16 as supported on older cards too, where it is emulated.
    if torch.cuda.get_device_capability()[0] >= 8:
        return "bf16", "a GPU of Ampere or later"
    return "fp16", "a GPU before Ampere"


def inference_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def autocast(device: torch.device) -> AbstractContextManager[Any]:
    half = torch.bfloat16 if device.type == "cuda" and choose_precision()[0] == "bf16" else torch.float16
    return torch.autocast("cuda" if device.type == "cuda" else "cpu", half, enabled=device.type == "cuda")


def for_inference(model: torch.nn.Module) -> None:
    pass
