"""Prints as JSON what an outside reader finds in a shortcut or an icon: read.py FILE"""

import json
import plistlib
import sys
import warnings
from pathlib import Path


def link(path):
    import LnkParse3

    with path.open("rb") as file:
        found = LnkParse3.lnk_file(file)
        return {
            "items": found.get_json(get_all=True)["target"]["items"],
            "target": found.info.local_base_path_unicode(),
            "arguments": found.string_data.command_line_arguments(),
            "icon": found.string_data.icon_location(),
        }


def picture(path):
    """Each size's width, and the colours of its middle and its corner."""
    from PIL import Image

    image = Image.open(path)
    if image.format == "ICNS":
        frames = [image.icns.getimage(size) for size in image.info["sizes"]]
    elif image.format == "ICO":
        frames = [image.ico.getimage(size) for size in image.info["sizes"]]
    else:
        frames = [image]
    frames = sorted((frame.convert("RGBA") for frame in frames), key=lambda frame: frame.width)
    return [
        {
            "side": frame.width,
            "middle": frame.getpixel((frame.width // 2, frame.height // 2)),
            "corner": frame.getpixel((0, 0)),
        }
        for frame in frames
    ]


# LnkParse3 only warns of a part that it cannot read.
warnings.simplefilter("error", UserWarning)
path = Path(sys.argv[1])
readers = {".lnk": link, ".plist": lambda path: plistlib.loads(path.read_bytes())}
print(json.dumps(readers.get(path.suffix, picture)(path), default=str))
