"""The options of the published methods. A command gets them as one argument, `method_options`."""

from dataclasses import replace
from functools import partial
from typing import Any

import click

from ..pipeline.method_options import MRF_FEATURES, MRF_WEIGHTS, MethodOptions


def format_weights(weights: tuple[float, ...]) -> str:
    return ",".join(map(str, weights))


def _weights(text: str) -> tuple[float, ...]:
    try:
        return tuple(map(float, text.split(",")))
    except ValueError as error:
        raise click.BadParameter(f"write four numbers with commas between: {format_weights(MRF_WEIGHTS)}") from error


def _collect(context: click.Context, option: click.Parameter, value: Any) -> None:
    so_far = context.params.get("method_options", MethodOptions())
    context.params["method_options"] = so_far if value is None else replace(so_far, **{str(option.name): value})


_option = partial(click.option, expose_value=False, callback=_collect)
OPTIONS = (
    _option("--seed", type=int, help="For the random draws of jrs and mrf.  [default: 0]"),
    _option("--gpu-sift/--no-gpu-sift", help="kornia's SIFT for jrs and mrf, on CUDA.  [default: OpenCV's]"),
    _option(
        "--mrf-weights",
        type=_weights,
        metavar="COLOUR,LOCAL,PLACE,TIME",
        help="As learn-mrf prints them.  [default: the published ones]",
    ),
    _option("--mrf-no-match/--mrf-must-match", help="Whether a photo may have no partner.  [default: must match]"),
    _option(
        "--mrf-features", type=click.Choice(MRF_FEATURES), help="What mrf finds sub-events by.  [default: pca-time]"
    ),
)
