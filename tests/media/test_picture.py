import av
import cv2
import numpy as np
import pytest

from edge.media import JpegDecoder, Picture


def jpeg_picture(data, size=(320, 240), turns=0):
    return Picture.of_jpeg(av.Packet(data), JpegDecoder(), size, turns, 1)


def noisy_jpeg():
    return cv2.imencode(".jpg", np.random.default_rng(0).integers(0, 256, (240, 320, 3), np.uint8))[
        1
    ].tobytes()


def test_a_viewer_does_not_change_what_is_analysed():
    data = noisy_jpeg()
    alone, watched = jpeg_picture(data), jpeg_picture(data)
    watched.bgr(160, 120, av.video.reformatter.VideoReformatter())
    for size, area in (((80, 60), (0, 0, 1, 1)), ((48, 48), (0.3, 0.2, 0.15, 0.2))):
        assert (alone.sample(*size, area) == watched.sample(*size, area)).all()


def test_a_jpeg_is_decoded_once_for_all_viewers():
    picture = jpeg_picture(noisy_jpeg(), turns=1)
    frame = picture.decoded()
    assert (frame.width, frame.height, picture.width) == (320, 240, 240)
    assert picture.decoded() is frame


class NoDecoder:
    def decode(self, packet):
        raise AssertionError("the whole JPEG was decoded")


@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize("area", [(0.31, 0.2, 0.1, 0.13), (0.8, -0.1, 0.3, 0.3), (0.1, 0.1, 0.7, 0.8)])
def test_an_area_of_a_jpeg_needs_no_whole_decode_and_looks_the_same(turns, area):
    coarse = np.random.default_rng(0).integers(0, 256, (24, 32, 3), np.uint8)
    data = cv2.imencode(".jpg", cv2.resize(coarse, (320, 240)))[1].tobytes()
    lazy = Picture.of_jpeg(av.Packet(data), NoDecoder(), (320, 240), turns, 1)
    whole = Picture.of_frame(jpeg_picture(data).decoded(), turns)
    assert np.abs(lazy.sample(80, 80, area).astype(int) - whole.sample(80, 80, area)).mean() < 2


def test_an_unusual_jpeg_is_left_to_ffmpeg():
    data = cv2.imencode(".jpg", np.full((240, 320, 3), 77, np.uint8), (cv2.IMWRITE_JPEG_PROGRESSIVE, 1))[1]
    assert (jpeg_picture(data.tobytes()).sample(8, 8, (0.4, 0.4, 0.1, 0.1)) == (77, 128, 128)).all()


@pytest.mark.parametrize(
    "layout", ["yuyv422", "uyvy422", "nv12", "yuv444p", "yuvj422p", "yuv420p10le", "bgr24"]
)
@pytest.mark.parametrize("size", [(64, 48), (61, 45)])
def test_every_pixel_format_looks_the_same(layout, size):
    image = cv2.resize(
        np.array([[(200, 40, 40), (40, 200, 40)], [(40, 40, 200), (220,) * 3]], np.uint8), size
    )
    frame = av.VideoFrame.from_ndarray(image, format="bgr24").reformat(format=layout)
    expected = cv2.cvtColor(cv2.resize(image, (32, 24), interpolation=cv2.INTER_AREA), cv2.COLOR_BGR2YCrCb)
    assert np.abs(Picture.of_frame(frame).sample(32, 24) - expected.astype(int)).mean() < 3
