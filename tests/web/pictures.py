"""A picture to upload."""

from io import BytesIO

from PIL import Image


def png():
    data = BytesIO()
    Image.new("RGB", (8, 8)).save(data, "PNG")
    return data.getvalue()
