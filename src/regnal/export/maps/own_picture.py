"""Reads the picture that a player has given as their map, and keeps a new one."""

from functools import lru_cache
from io import BytesIO
from pathlib import Path
from zlib import crc32

from PIL import Image, ImageOps

from regnal.storage.disk import Stamp, replace_whole, stamp, writing
from regnal.storage.folder import Folder
from regnal.text.hexmap import Picture
from regnal.text.refusal import Refusal
from regnal.text.words import quoted

LARGEST_FILE = 30_000_000  # bytes
TOO_LARGE = "A map may be up to 30 MB and 80 million pixels; save a smaller copy of it."
_MOST_PIXELS, _MOST_STRETCHED = 80_000_000, 5


def read_picture(folder: Folder, file: str, longest: int = 2400) -> Picture:
    """Returns a copy with at most `longest` pixels a side. Raises a Refusal if there is none."""
    path = (folder.path / file).resolve()
    if len(file) > 120 or not (path.is_relative_to(folder.path.resolve()) and path.is_file()):
        raise Refusal(f"The picture {quoted(file)} is not in the campaign's folder.")
    if path.stat().st_size > LARGEST_FILE:
        raise Refusal(TOO_LARGE)
    return _cached(path, stamp(path), longest)


@lru_cache(2)
def _cached(path: Path, _stamp: Stamp, longest: int) -> Picture:
    return _decoded(path.read_bytes(), longest)[0]


def keep_picture(folder: Folder, data: bytes) -> str:
    """Saves a picture in the campaign's folder, beside any earlier one, and returns its name."""
    name = f"map-{crc32(data):08x}.{_decoded(data, 100)[1]}"
    with writing(folder.path):
        replace_whole(folder.path / name, data)
    return name


def _decoded(data: bytes, longest: int) -> tuple[Picture, str]:
    """Returns an upright copy with no metadata, such as where a photo was taken, and its kind."""
    try:
        image = Image.open(BytesIO(data), formats=("PNG", "JPEG", "WEBP"))
        if image.width * image.height > _MOST_PIXELS:
            raise Refusal(TOO_LARGE)
        if max(image.size) > _MOST_STRETCHED * min(image.size):
            raise Refusal("A map may be up to five times as long as it is wide; crop this one.")
        upright = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError:
        raise Refusal(TOO_LARGE) from None
    except (OSError, ValueError, SyntaxError):
        raise Refusal("That file is not a PNG, JPEG or WebP picture, or it is damaged.") from None
    upright.thumbnail((longest, longest))
    copy, jpeg = Image.new("RGB", upright.size, "white"), BytesIO()
    copy.paste(upright, mask=upright)
    copy.save(jpeg, "JPEG", quality=82)
    return Picture(jpeg.getvalue(), *copy.size), str(image.format).lower().replace("mpo", "jpeg")
