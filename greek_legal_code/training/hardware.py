"""What the hardware at hand does best."""

import ctypes
import os
import platform
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
from transformers import PreTrainedModel, is_torch_xla_available

_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4


def choose_precision(use_cpu: bool = False, fastest: bool = False) -> tuple[str, str]:
    """fp32, fp16 or bf16, and why."""
    if not use_cpu and is_torch_xla_available() and os.environ.get("PJRT_DEVICE", "TPU") == "TPU":
        return "bf16", "a TPU"
    if use_cpu and fastest and cpu_has_bf16():
        return "bf16", "a CPU with instructions for it"
    if use_cpu or not torch.cuda.is_available():
        return "fp32", "a CPU"
    # torch reports bf16 as supported on older cards too, where it is emulated.
    if torch.cuda.get_device_capability()[0] >= 8:
        return "bf16", "a GPU of Ampere or later"
    return "fp16", "a GPU before Ampere"


def inference_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def autocast(device: torch.device) -> AbstractContextManager[Any]:
    if device.type != "cuda":
        return nullcontext()
    return torch.autocast("cuda", torch.bfloat16 if choose_precision()[0] == "bf16" else torch.float16)


def cpu_has_bf16() -> bool:
    """With these instructions bf16 is several times as fast as fp32, and without them several times as slow."""
    capabilities: dict[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()
    return bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))


def tune_for_cpu(model: torch.nn.Module, bf16: bool) -> None:
    if bf16 and isinstance(inner := getattr(model, "model", None), PreTrainedModel):
        inner.set_attn_implementation("eager")  # The fused kernel's backward pass is slow in bf16.
    # glibc would give each large tensor back to the system, which must then clear it afresh at every step.
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_MAX, 0)
        mallopt(_M_TRIM_THRESHOLD, 2**31 - 1)


def for_inference(model: torch.nn.Module) -> None:
    device = inference_device()
    model.to(device, torch.bfloat16 if device.type == "cpu" and cpu_has_bf16() else torch.float32)
