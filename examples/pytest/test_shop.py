"""A few tests for run.sh to shard and repeat. The environment says whether the payment sandbox is up."""

import os


def test_cart_total():
    assert sum([250, 199]) == 449


def test_cart_discount():
    assert 200 * 90 // 100 == 180


def test_payment():
    assert os.environ.get("SANDBOX") != "down"
