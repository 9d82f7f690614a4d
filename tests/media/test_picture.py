import av
import cv2
import numpy as np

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
