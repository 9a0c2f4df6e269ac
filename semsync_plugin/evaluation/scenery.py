"""Generated pictures: a place, the figures in it at some moment, and one camera's view of them."""

import colorsys
import math
import random

from PIL import Image, ImageDraw, ImageEnhance

PHOTO_SIZE = (640, 480)
_WORLD = (1100, 800)
Colour = tuple[int, int, int]


def place(rng: random.Random) -> Image.Image:
    """A backdrop with a palette and a skyline of its own."""
    hue, horizon = rng.random(), rng.randint(330, 480)
    world = Image.new("RGB", _WORLD, _colour(rng, hue, 0.35, 0.9))
    draw = ImageDraw.Draw(world)
    draw.rectangle((0, horizon, *_WORLD), _colour(rng, hue + 0.35, 0.5, 0.55))
    corners = rng.choice([3, 4, 5, 20])
    for _ in range(28):
        centre, radius = (rng.randint(0, _WORLD[0]), horizon - rng.randint(0, 220)), rng.randint(25, 95)
        draw.regular_polygon((centre, radius), corners, rng.randint(-8, 8), _colour(rng, hue + 0.5, 0.45, 0.6))
    for _ in range(160):
        x, y, size = rng.randint(0, _WORLD[0]), rng.randint(horizon - 240, _WORLD[1]), rng.randint(4, 14)
        draw.rectangle((x, y, x + size, y + rng.randint(4, 14)), _colour(rng, hue + 0.15, 0.3, rng.uniform(0.2, 1)))
    return world


def moment(backdrop: Image.Image, rng: random.Random) -> Image.Image:
    """The place with something going on in it that happens only once."""
    world = backdrop.copy()
    draw = ImageDraw.Draw(world)
    hue, figure = rng.random(), rng.choice([_person, _balloon, _flower, _kite])
    for _ in range(rng.randint(3, 8)):
        figure(draw, rng, rng.randint(270, 830), rng.randint(260, 560), rng.randint(55, 120), hue)
    return world


def view(world: Image.Image, rng: random.Random) -> Image.Image:
    """Each photographer stands, zooms, tilts and exposes a little differently."""
    half_width, tilt = rng.uniform(320, 420), rng.uniform(-0.07, 0.07)
    x, y = (side / 2 + rng.uniform(-45, 45) for side in _WORLD)
    corners = []
    for right, down in ((-1, -0.75), (-1, 0.75), (1, 0.75), (1, -0.75)):
        across, along = right * half_width + rng.uniform(-12, 12), down * half_width + rng.uniform(-12, 12)
        corners += [x + across - tilt * along, y + along + tilt * across]
    photo = world.transform(PHOTO_SIZE, Image.Transform.QUAD, corners, Image.Resampling.BILINEAR)
    return ImageEnhance.Brightness(photo).enhance(rng.uniform(0.88, 1.08))


def _colour(rng: random.Random, hue: float, saturation: float, value: float) -> Colour:
    shade = colorsys.hsv_to_rgb((hue + rng.gauss(0, 0.05)) % 1, saturation, min(value * rng.uniform(0.75, 1.2), 1))
    red, green, blue = (round(255 * part) for part in shade)
    return red, green, blue


def _person(draw: ImageDraw.ImageDraw, rng: random.Random, x: int, y: int, size: int, hue: float) -> None:
    for side in (-1, 1):
        hand = x + side * size * 0.8, y + size * rng.uniform(-0.9, 0.4)
        draw.line([(x, y - size * 0.3), hand], _colour(rng, hue, 0.8, 0.6), size // 7)
        draw.line([(x, y), (x + side * size * rng.uniform(0.1, 0.5), y + size * 1.4)], (40, 40, 50), size // 6)
    draw.regular_polygon((x, y + size * 0.15, size * 0.85), 3, fill=_colour(rng, hue, 0.85, 0.9))
    draw.circle((x, y - size * 0.8), size * 0.27, _colour(rng, 0.07, 0.45, rng.uniform(0.4, 1)), "black", 2)


def _balloon(draw: ImageDraw.ImageDraw, rng: random.Random, x: int, y: int, size: int, hue: float) -> None:
    draw.line([(x, y), (x + rng.randint(-40, 40), y + 2 * size)], "black", 3)
    for width in (0.8, 0.55, 0.25):
        draw.ellipse((x - size * width, y - size, x + size * width, y + size), _colour(rng, hue + width, 0.9, 0.95))


def _flower(draw: ImageDraw.ImageDraw, rng: random.Random, x: int, y: int, size: int, hue: float) -> None:
    petals, turn = rng.randint(5, 9), rng.random()
    for petal in range(petals):
        angle = math.tau * petal / petals + turn
        centre = x + 0.65 * size * math.cos(angle), y + 0.65 * size * math.sin(angle)
        draw.circle(centre, size * 0.3, _colour(rng, hue, 0.7, 0.95), "white", 2)
    draw.circle((x, y), size * 0.35, _colour(rng, hue + 0.4, 0.9, 0.6))


def _kite(draw: ImageDraw.ImageDraw, rng: random.Random, x: int, y: int, size: int, hue: float) -> None:
    tips = [
        (x + size * dx + rng.randint(-15, 15), y + size * dy) for dx, dy in ((0, -1), (0.8, 0), (0, 1.5), (-0.8, 0))
    ]
    for index, tip in enumerate(tips):
        draw.polygon([(x, y), tip, tips[index - 1]], _colour(rng, hue + index % 2 / 2, 0.9, 0.9), "black", 2)
