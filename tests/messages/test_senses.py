"""Depth images and force readings, as drivers send them."""

import numpy as np
import pytest
from sensor_msgs.msg import Image

from linkbot.messages import decode, encode
from linkbot.storage.bags.privacy import recorded_topics
from linkbot.values.errors import LinkbotError
from linkbot.values.sensing import Depth, Wrench


@pytest.mark.parametrize("order", "<>")
def test_millimetres_in_padded_rows_of_either_byte_order_become_metres(order):
    rows = np.array([[400, 0, 9], [1500, 65535, 9]], f"{order}u2").tobytes()
    image = Image(width=2, height=2, step=6, encoding="16UC1", is_bigendian=int(order == ">"), data=rows)
    assert decode.depth(image).metres == pytest.approx(np.array([[0.4, 0], [1.5, 65.535]]))


def test_a_depth_that_is_no_number_is_unmeasured():
    sent = Depth(2.5, np.array([[0.4, np.nan, np.inf, -np.inf]], np.float32))
    assert decode.depth(encode.depth(sent)).metres.tolist() == [[np.float32(0.4), 0, 0, 0]]


def test_a_picture_on_the_depth_topic_is_refused_with_the_cure():
    with pytest.raises(LinkbotError, match="16UC1 or 32FC1"):
        decode.depth(Image(width=1, height=1, step=3, encoding="rgb8", data=b"abc"))


def test_a_force_survives_the_trip_unless_it_is_no_number():
    felt = decode.wrench(encode.wrench(Wrench(1.5, np.array([1.0, 2, 3]), np.array([4.0, 5, 6]))))
    assert (felt.stamp, *felt.force, *felt.torque) == (1.5, 1, 2, 3, 4, 5, 6)
    with pytest.raises(LinkbotError, match="not a number"):
        decode.wrench(encode.wrench(Wrench(1.5, np.full(3, np.nan), np.zeros(3))))


def test_depth_is_recorded_only_with_the_camera():
    assert ["depth" in recorded_topics(False, images, False) for images in (False, True)] == [False, True]
