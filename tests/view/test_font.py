import string

import pygame
from hypothesis import given
from hypothesis import strategies as st

from snagless_game.view import font


def drawn(text):
    surface = pygame.Surface((40, 16), 0, 32)
    font.draw_text(surface, text, (2, 5))
    return pygame.image.tobytes(surface, "RGB")


def test_every_character_looks_different():
    characters = set(font.CHARACTERS) - set(font.ACCENTS) | set("éèêëÉüÜñçåčőąйЙΩλ€£Ø")
    assert len(set(map(drawn, characters))) == len(characters)


def test_every_letter_of_the_russian_alphabet_can_be_told_from_the_others():
    letters = {*map(chr, range(0x410, 0x450)), "ё", font.STAND_IN}
    assert len(set(map(drawn, letters))) == len(letters)


def test_an_accent_is_the_same_whether_or_not_it_is_a_character_of_its_own():
    assert drawn("e\u0301") == drawn("é")


@given(st.text(max_size=12))
def test_any_text_can_be_wrapped_and_drawn(text):
    for line in font.wrap(text, 30):
        assert font.text_width(line) <= 30
        drawn(line)


def test_an_unknown_character_gets_the_stand_in():
    assert drawn("猫") == drawn("\0") == drawn("🙂") == drawn(font.STAND_IN)


def test_digits_are_of_one_width_so_that_counters_hold_still():
    assert len({font.text_width(digit) for digit in string.digits}) == 1


def test_the_box_returned_is_aligned_and_holds_the_ink():
    surface = pygame.Surface((200, 40), pygame.SRCALPHA, 32)
    box = font.draw_text(surface, "Jumpy", (150, 10), align="right", scale=2)
    assert box.topright == (150, 10)
    assert surface.get_bounding_rect() == box.inflate(4, 4)


@given(st.text("ab W\n", max_size=80), st.integers(8, 120))
def test_wrapping_fits_and_loses_only_white_space(text, width):
    lines = font.wrap(text, width)
    assert all(font.text_width(line) <= width for line in lines)
    assert "".join("".join(lines).split()) == "".join(text.split())


def test_wrapping_prefers_spaces():
    assert font.wrap("one two three", font.text_width("one two t")) == ["one two", "three"]
