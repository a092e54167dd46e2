from hypothesis import given
from hypothesis import strategies as st

from tokenizer import BREAK, CONTROLS, SEP, StreamDecoder
from tokenizer.train import train_tokenizer

PIECES = st.one_of(st.integers(0, 300), st.integers(0, 15_999), st.sampled_from([BREAK, 15697]))


def streamed(tokenizer, ids):
    decoder = StreamDecoder(tokenizer)
    return [*map(decoder.push, ids), decoder.flush()]


@given(st.lists(PIECES, max_size=40))
def test_deltas_join_to_the_whole_decode(tokenizer, ids):
    assert "".join(streamed(tokenizer, ids)) == tokenizer.decode(ids)


def test_a_character_split_over_bytes_streams_whole(tokenizer):
    deltas = streamed(tokenizer, tokenizer.ids("😀 好\n🦜"))
    assert [delta for delta in deltas if delta.strip()] == ["😀", "好", "🦜"]


@given(st.text())
def test_offsets_stay_in_the_text_and_in_order(tokenizer, text):
    ids, offsets = tokenizer.encode(text)
    assert ids == tokenizer.ids(text)
    assert all(0 <= start < end <= len(text) for start, end in offsets)
    assert list(offsets[:, 0]) == sorted(offsets[:, 0])


def test_offsets_point_into_the_callers_own_string(tokenizer):
    text = "  The ﬁne\r\n\n 好 bridge"
    spans = [text[start:end] for start, end in tokenizer.encode(text).offsets]
    assert spans == ["The", "ﬁne", "\n", "好", "好", "好", "好", "bridge"]


def test_control_pieces_cannot_be_typed(tokenizer):
    assert SEP not in tokenizer.ids("a <sep> b")


def test_a_new_tokenizer_trains_on_ten_pairs_and_changes_nothing():
    tokenizer = train_tokenizer([f"pair {n}" for n in range(10)], 4000)
    assert tuple(tokenizer.names[: len(CONTROLS)]) == CONTROLS
    assert tokenizer.decode(tokenizer.ids("10⁶ ﬁ 好")) == "10⁶ ﬁ 好"


def test_a_new_tokenizer_learns_from_long_lines_and_large_alphabets():
    line = "".join(chr(0x4E00 + n) for n in range(3000))
    tokenizer = train_tokenizer([line] * 3, 500)
    assert not any(map(tokenizer.is_byte, tokenizer.ids(line[:2000])))
