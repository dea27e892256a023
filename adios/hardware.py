"""Where a network trains, and in what precision."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import torch

PRECISIONS = ("auto", "float32", "bfloat16")


def choose_device(name: str) -> torch.device:
    """Under "auto", the first of CUDA, MPS and the CPU that works. A device that is named must work."""
    available = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    if name == "auto":
        device = torch.device(next(kind for kind, present in available.items() if present))
        if fault := _fault(device):
            warnings.warn(f"Using the CPU, since PyTorch cannot run on {device}: {fault}", stacklevel=2)
            return torch.device("cpu")
        return device
    kind, colon, number = str(name).partition(":")
    if kind not in available or (colon and not number.isdecimal()):
        raise ValueError(f"device must be auto, cpu, cuda, cuda:N or mps, not {name!r}.")
    if not available[kind] or (kind == "cuda" and int(number or 0) >= torch.cuda.device_count()):
        raise ValueError(f"device is {name!r}, but PyTorch finds no such device here.")
    if fault := _fault(torch.device(name)):
        raise ValueError(f"device is {name!r}, but PyTorch cannot run on it (choose auto or cpu): {fault}")
    return torch.device(name)


def _fault(device: torch.device) -> str | None:
    """Why the device cannot compute. A card counts as available even if this build has no code for it."""
    try:
        ones = torch.ones(8, 8, device=device)
        (ones @ ones).sum().item()  # Reading the result waits for the kernels, and so for their errors.
    except Exception as error:  # Starting CUDA fails with several unrelated classes.
        return str(error).strip().partition("\n")[0] or type(error).__name__
    return None


def choose_precision(name: str, device: torch.device) -> str:
    """Under "auto", bfloat16 on a CPU that has it. Emulated it is slower, and on a GPU it is untried."""
    if name not in PRECISIONS:
        raise ValueError(f"precision must be one of {', '.join(PRECISIONS)}, not {name!r}.")
    if name != "auto":
        return name
    is_native = device.type == "cpu" and any(map(capabilities().get, ("avx512_bf16", "amx_bf16")))
    return "bfloat16" if is_native else "float32"


def capabilities() -> dict:
    """What PyTorch knows of the CPU. Its older releases do not say."""
    return getattr(torch.cpu, "get_capabilities", dict)()


def is_out_of_memory(error: RuntimeError) -> bool:
    """By its text, since only CUDA's allocator has a class for it: MPS, cuBLAS and the driver do not."""
    return any(words in str(error) for words in ("out of memory", "CUBLAS_STATUS_ALLOC_FAILED"))


@contextmanager
def memory_named(device: torch.device, work: str) -> Iterator[None]:
    """Turn a full GPU into a `MemoryError` that says so."""
    try:
        yield
    except RuntimeError as error:
        if not is_out_of_memory(error):
            raise
        raise MemoryError(
            f"The GPU ({device}) ran out of memory while {work}. "
            "Free it of other programs, choose a larger one, or set device to cpu."
        ) from error


@contextmanager
def seeded(seed: int, device: torch.device) -> Iterator[None]:
    """Seed PyTorch's generators for the CPU and this device, and give the caller's states back after."""
    with torch.random.fork_rng([] if device.type == "cpu" else [device], device_type=device.type):
        torch.default_generator.manual_seed(seed)
        if device.type == "cuda":
            with torch.cuda.device(device):
                torch.cuda.manual_seed(seed)
        elif device.type == "mps":
            torch.mps.manual_seed(seed)
        yield


@contextmanager
def denormals_flushed() -> Iterator[None]:
    """Weights that decay towards zero would otherwise slow some processors many times over."""
    flushed_already = sys.float_info.min / 2 == 0
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(flushed_already)
