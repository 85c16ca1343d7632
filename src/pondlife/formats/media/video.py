"""H.264 in MP4, through PyAV."""

from typing import BinaryIO

import numpy as np
from PIL import Image

from pondlife.system.errors import missing_extra

_BT601 = 6  # FFmpeg's number for the matrix that it converts RGB with; players guess another if they are not told


class Mp4:
    def __init__(self, file: BinaryIO, fps: int) -> None:
        try:
            import av
        except ImportError:
            raise missing_extra("MP4, unlike GIF and WebP,", "video") from None
        self._to_frame = av.VideoFrame.from_ndarray
        self._container = av.open(file, "w", format="mp4")
        self._stream = self._container.add_stream("libx264", fps, options={"crf": "18", "preset": "veryfast"})
        self._codec = self._stream.codec_context
        self._codec.pix_fmt = "yuv420p"  # the one that every player shows
        self._codec.colorspace = _BT601

    def add(self, image: Image.Image) -> None:
        to_even = (0, image.height % 2), (0, image.width % 2), (0, 0)
        frame = self._to_frame(np.pad(np.asarray(image.convert("RGB")), to_even, "edge"), format="rgb24")
        if not self._codec.is_open:
            self._codec.width, self._codec.height = frame.width, frame.height
        self._container.mux(self._stream.encode(frame))

    def finish(self) -> None:
        self._container.mux(self._stream.encode())
        self._container.close()
