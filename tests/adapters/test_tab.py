import json

from autoreply.platforms.tab import parsed


def test_half_an_emoji_is_replaced_at_any_depth_and_a_whole_one_kept():
    text, mended = "好😀\ud83d…\ude00\\", "好😀\ufffd…\ufffd\\"
    answer = parsed(json.dumps({"preview": text, "payload": json.dumps(text)}))
    assert (answer["preview"], json.loads(answer["payload"])) == (mended, mended)
