"""DINOv2's forward pass on torch's own transformer layers.

Loading the same weights through `transformers` takes seconds at every start.
"""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import nn
from torch.nn import functional

from ..errors import SemsyncError
from . import batching

_IMAGENET_MEAN = (0.485, 0.456, 0.406)
_IMAGENET_STD = (0.229, 0.224, 0.225)


class Dinov2:
    """A DINOv2 checkpoint in Hugging Face's layout: config.json and model.safetensors."""

    def __init__(self, folder: Path, device: torch.device) -> None:
        self._device = device
        self._dtype = torch.float16 if device.type == "cuda" else torch.float32
        try:
            self._load(folder)
        except torch.OutOfMemoryError:
            raise SemsyncError(batching.NO_MEMORY) from None
        except (KeyError, TypeError, ValueError, OSError, SafetensorError) as error:
            raise SemsyncError(f"{folder} holds no usable DINOv2 model ({type(error).__name__}: {error}).") from error

    def _load(self, folder: Path) -> None:
        config = json.loads((folder / "config.json").read_bytes())
        weights = {name: w.to(self._device, self._dtype) for name, w in load_file(folder / "model.safetensors").items()}
        self._layers = [_layer(config, weights, index) for index in range(config["num_hidden_layers"])]
        self._patch_size = config["patch_size"]
        self._eps = config["layer_norm_eps"]
        self._patches = [weights[f"embeddings.patch_embeddings.projection.{p}"] for p in ("weight", "bias")]
        self._norm = [weights[f"layernorm.{p}"] for p in ("weight", "bias")]
        self._positions = weights["embeddings.position_embeddings"]
        self._class_token = weights["embeddings.cls_token"] + self._positions[:, :1]

    def __call__(self, images: NDArray[np.uint8]) -> NDArray[np.float32]:
        """For RGB images (n, height, width, 3): the class token and the mean patch token, (n, 2, size)."""
        return np.stack(batching.run(self._forward, list(images), len(images), self._device))

    @torch.inference_mode()
    def _forward(self, images: Sequence[NDArray[np.uint8]]) -> list[NDArray[np.float32]]:
        pixels = torch.from_numpy(np.stack(images)).to(self._device).to(self._dtype) / 255
        pixels = (pixels - pixels.new_tensor(_IMAGENET_MEAN)) / pixels.new_tensor(_IMAGENET_STD)
        # A product rather than a convolution, for which a GPU would load cuDNN and plan for each size of batch.
        tiles = pixels.unfold(1, self._patch_size, self._patch_size).unfold(2, self._patch_size, self._patch_size)
        patches = functional.linear(tiles.flatten(3), self._patches[0].flatten(1), self._patches[1])
        patches = (patches + self._patch_positions(*patches.shape[1:3])).flatten(1, 2)
        tokens = torch.cat([self._class_token.expand(len(patches), -1, -1), patches], dim=1)
        for layer in self._layers:
            tokens = layer(tokens)
        tokens = functional.layer_norm(tokens, tokens.shape[-1:], self._norm[0], self._norm[1], self._eps)
        return list(torch.stack([tokens[:, 0], tokens[:, 1:].mean(dim=1)], dim=1).float().cpu().numpy())

    def _patch_positions(self, rows: int, columns: int) -> torch.Tensor:
        trained = self._positions[:, 1:]
        side = round(trained.shape[1] ** 0.5)
        grid = trained.reshape(1, side, side, -1).permute(0, 3, 1, 2).float()
        return functional.interpolate(grid, (rows, columns), mode="bicubic").permute(0, 2, 3, 1).to(self._dtype)


def _layer(config: dict, weights: dict[str, torch.Tensor], index: int) -> nn.TransformerEncoderLayer:
    def own(name: str) -> torch.Tensor:
        return weights[f"encoder.layer.{index}.{name}"]

    state = {}
    for part in ("weight", "bias"):
        state[f"self_attn.in_proj_{part}"] = torch.cat(
            [own(f"attention.attention.{role}.{part}") for role in ("query", "key", "value")]
        )
        state[f"linear1.{part}"] = own(f"mlp.fc1.{part}")
        state[f"norm1.{part}"], state[f"norm2.{part}"] = own(f"norm1.{part}"), own(f"norm2.{part}")
    # LayerScale multiplies each branch's output, so it folds into that branch's last linear map.
    for target, source, branch in (("self_attn.out_proj", "attention.output.dense", 1), ("linear2", "mlp.fc2", 2)):
        scale = own(f"layer_scale{branch}.lambda1")
        state[f"{target}.weight"] = own(f"{source}.weight") * scale[:, None]
        state[f"{target}.bias"] = own(f"{source}.bias") * scale
    layer = nn.TransformerEncoderLayer(
        config["hidden_size"],
        config["num_attention_heads"],
        len(state["linear1.bias"]),
        dropout=0.0,
        activation="gelu",
        layer_norm_eps=config["layer_norm_eps"],
        batch_first=True,
        norm_first=True,
        device="meta",
    )
    layer.load_state_dict(state, assign=True)
    return layer.eval()
