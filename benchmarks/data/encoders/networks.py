"""Pretrained networks, each as a function from pictures or texts to a vector for each.

Their weights are on disk already: `fetch` runs where there is a network, and this may not.
"""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL.Image import Image

from adios.hardware import choose_device, is_out_of_memory
from benchmarks.data.needs import OTHER_ENCODER
from benchmarks.errors import Unavailable, UserError

logger = logging.getLogger(__name__)

Encoder = Callable[[list[Any]], np.ndarray]


def load_encoder(name: str, weights: Path, device: str, *, of_texts: bool = False) -> Encoder:
    """`weights` is GoogLeNet's file, or a Hugging Face model's folder."""
    try:
        chosen = choose_device(device)
    except ValueError as error:
        raise UserError(f"The encoder's {error}") from error
    if name == "googlenet":
        encode = _googlenet(weights, chosen)
    else:
        encode = (_sentences if of_texts else _hugging_face)(name, weights, chosen)
    return _in_batches_that_fit(encode, chosen)


def _in_batches_that_fit(encode: Encoder, device: torch.device) -> Encoder:
    """A row's vector does not depend on its batch, so one that is too large for a GPU is halved."""
    most = 2**31

    def fitting(pictures: list[Image]) -> np.ndarray:
        nonlocal most
        while most:
            try:
                return np.concatenate([encode(pictures[i : i + most]) for i in range(0, len(pictures), most)])
            except RuntimeError as error:
                if not is_out_of_memory(error):
                    raise
            most = min(most, len(pictures)) // 2
            logger.warning("Out of memory on %s; halving the batch.", device)
        raise UserError(
            f"The encoder ran out of memory on {device}, even with one row at a time. "
            "Free that device, or set `networks.device` to another."
        )

    return fitting


def _googlenet(weights: Path, device: torch.device) -> Encoder:
    try:
        from torchvision.models import GoogLeNet_Weights, googlenet
    except (ImportError, RuntimeError) as error:
        raise Unavailable(
            f"GoogLeNet needs the build of torchvision that matches torch {torch.__version__} ({error}). "
            f"Install it, {OTHER_ENCODER}."
        ) from error

    # As torchvision builds it for these weights, which it would download and load without `weights_only`.
    network = googlenet(weights=None, transform_input=True, aux_logits=True, init_weights=False)
    network.load_state_dict(torch.load(weights, weights_only=True))
    network.fc = torch.nn.Identity()
    network.eval().to(device)
    transform = GoogLeNet_Weights.IMAGENET1K_V1.transforms()

    @torch.inference_mode()
    def encode(pictures: list[Image]) -> np.ndarray:
        return network(torch.stack([transform(picture) for picture in pictures]).to(device)).cpu().numpy()

    return encode


def _sentences(name: str, folder: Path, device: torch.device) -> Encoder:
    """The library pools, cuts and normalises as the model's files say, and else takes the tokens' mean."""
    from sentence_transformers import SentenceTransformer

    options: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
    refusal = f"{name} is not a text encoder with safetensors weights"
    try:
        network = SentenceTransformer(
            str(folder), device=str(device), model_kwargs={"use_safetensors": True}, **options
        )
        network.encode(["a trial"], show_progress_bar=False)  # A model of pictures loads too.
    except (OSError, ValueError, TypeError) as error:
        raise UserError(f"{refusal}: {str(error).partition(chr(10))[0]}") from error
    return lambda texts: network.encode(texts, show_progress_bar=False)


def _hugging_face(name: str, folder: Path, device: torch.device) -> Encoder:
    from transformers import AutoImageProcessor, AutoModel

    options: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
    try:
        network = AutoModel.from_pretrained(folder, use_safetensors=True, **options)
        processor = AutoImageProcessor.from_pretrained(folder, **options)
    except (OSError, ValueError) as error:
        reason = str(error).partition("\n")[0]
        raise UserError(f"{name} is not an image encoder with safetensors weights: {reason}") from error
    network = getattr(network, "vision_model", network).eval().to(device)  # CLIP has a half for text too.

    @torch.inference_mode()
    def encode(pictures: list[Image]) -> np.ndarray:
        output = network(**processor(images=pictures, return_tensors="pt").to(device, network.dtype))
        return _pooled(network, output).float().cpu().numpy()

    return encode


def _pooled(network: Any, output: Any) -> torch.Tensor:
    """One vector a picture: what the architecture's own classifier would be given."""
    hidden, pooled = output.last_hidden_state, getattr(output, "pooler_output", None)
    weights = [name for name, _ in network.named_parameters()]
    # ViT's pooler is a layer that its classifier does not use. A checkpoint may lack it, and leave it random.
    if pooled is not None and "pooler.dense.weight" not in weights:
        return pooled.flatten(start_dim=1)
    if hidden.ndim == 4:
        return hidden.mean(dim=(2, 3))
    has_class_token = any(name.endswith("cls_token") for name in weights)
    return hidden[:, 0] if has_class_token else hidden.mean(dim=1)
