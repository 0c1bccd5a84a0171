"""The sound effects and the ambience, synthesised. One file for each event's name."""

import wave

import numpy as np

RATE = 22050
TURN = 2 * np.pi
AMBIENCE_SECONDS = 16


def times(seconds):
    return np.arange(int(seconds * RATE)) / RATE


def note(semitones):
    """Counted from A at 440 Hz. The tunes keep to A minor pentatonic, as the ambience does."""
    return 440 * 2 ** (semitones / 12)


def struck(samples, attack=0.003):
    """A quick rise, then a decay that ends in true silence, so that it cannot click."""
    share = np.linspace(0, 1, len(samples))
    rise = np.minimum(1, np.arange(len(samples)) / (attack * RATE))
    return samples * rise * np.exp(-3.5 * share) * (1 - share)


def tone(start, end, seconds, overtones=(1,), attack=0.003):
    phase = TURN * np.cumsum(np.geomspace(start, end, int(seconds * RATE))) / RATE
    return struck(sum(level * np.sin(phase * n) for n, level in enumerate(overtones, 1)), attack)


def band(low, high, seconds):
    """Noise between two frequencies, which joins up end to start."""
    white = np.random.default_rng(low + high).standard_normal(int(seconds * RATE))
    hertz = np.fft.rfftfreq(len(white), 1 / RATE) + 1e-9
    shape = 1 / (1 + (low / hertz) ** 4) / (1 + (hertz / high) ** 4)
    samples = np.fft.irfft(np.fft.rfft(white) * shape, len(white))
    return samples / np.abs(samples).max()


def hiss(low, high, seconds, attack=0.002):
    return struck(band(low, high, seconds), attack)


def mix(*parts):
    """Each part is (seconds from the start, samples)."""
    starts = [int(start * RATE) for start, _ in parts]
    whole = np.zeros(max(at + len(part[1]) for at, part in zip(starts, parts, strict=True)))
    for at, (_, samples) in zip(starts, parts, strict=True):
        whole[at : at + len(samples)] += samples
    return whole


def echoed(samples, delay=0.13):
    return mix(*((delay * n, samples * 0.3**n) for n in range(4)))


def chime(notes, gap, ring):
    bells = (tone(note(n), note(n), ring, (1, 0.25, 0.08, 0.1)) for n in notes)
    return echoed(mix(*((gap * index, bell) for index, bell in enumerate(bells))))


def effects():
    """Each name, its peak level from 0 to 1, and its samples."""
    reedy, hollow = (1, 0.5, 0.33, 0.25, 0.2, 0.16), (1, 0, 0.25, 0, 0.08)
    thud = tone(150, 55, 0.13)
    pebbles = [(0.04 + 0.045 * n, hiss(500 + 170 * n, 2600, 0.05) * 0.7**n) for n in range(5)]
    yield "jump", 0.2, tone(230, 560, 0.16, hollow)
    yield "wall_jump", 0.2, mix((0, tone(300, 740, 0.15, hollow)), (0, hiss(900, 3000, 0.05)))
    yield "land", 0.28, mix((0, thud), (0, hiss(200, 1100, 0.08) * 0.7))
    yield "step", 0.07, mix((0, hiss(300, 1500, 0.045)), (0, tone(170, 110, 0.04) * 0.5))
    # A knock and two sour falling notes: the only sound that is out of tune.
    sour = [
        (0.075 * n, tone(hertz, hertz * 0.9, 0.17, reedy)) for n, hertz in enumerate((311, 220))
    ]
    yield "snag", 0.42, mix((0, hiss(1500, 5000, 0.025) * 2), (0, thud), *sour)
    yield "die", 0.36, echoed(mix((0, tone(620, 70, 0.38, reedy)), (0, hiss(150, 2200, 0.25) * 2)))
    yield "respawn", 0.12, mix((0.22, tone(note(-5), note(7), 0.25, hollow, 0.05)))
    yield "stomp", 0.32, mix((0, thud), (0, hiss(700, 3000, 0.05)), (0.03, tone(260, 700, 0.14)))
    twang = tone(note(-17), note(7), 0.34, hollow)
    yield (
        "spring",
        0.3,
        mix((0, thud * 0.6), (0, twang * (1 + 0.6 * np.sin(TURN * 26 * times(0.34))))),
    )
    yield "swing", 0.1, hiss(700, 2400, 0.15, 0.05)
    clink = [(0, tone(hertz, hertz, 0.16) * 0.5) for hertz in (1870, 2790)]
    yield "chip", 0.26, echoed(mix(*clink, (0, hiss(600, 4000, 0.05)), (0, thud * 0.6)), 0.09)
    yield "break", 0.34, mix((0, thud), (0, hiss(150, 1800, 0.25)), *pebbles)
    yield "sand_fall", 0.08, hiss(1400, 4500, 0.2, 0.04)
    yield "gem", 0.22, chime((19, 24), 0.06, 0.3)
    yield "checkpoint", 0.25, chime((0, 7, 12), 0.08, 0.5)
    yield "win", 0.32, chime((3, 7, 10, 15, 19, 22, 27), 0.095, 0.9)
    yield "take_flame", 0.2, mix((0, hiss(200, 1300, 0.35, 0.07)), (0, tone(220, 440, 0.3) * 0.3))
    yield "throw", 0.18, mix((0, hiss(400, 1900, 0.22, 0.04)), (0, tone(500, 250, 0.15) * 0.2))
    yield "fizzle", 0.13, hiss(2200, 6000, 0.3, 0.01)
    yield "ignite", 0.16, mix((0, hiss(90, 700, 0.45, 0.06) * 2), *pebbles[2:])
    yield "burn_out", 0.13, mix(*pebbles, (0, hiss(100, 500, 0.2)))
    yield "smother", 0.18, mix((0, hiss(1200, 4200, 0.55, 0.03)), (0, thud * 0.5))
    yield "menu_move", 0.12, tone(note(7), note(7), 0.06, hollow)
    yield "menu_select", 0.18, chime((7, 12), 0.055, 0.16)


def ambience():
    """Air, a low chord and drips. Every part wraps round, so the loop has no join."""
    time = times(AMBIENCE_SECONDS)

    def swell(cycles, lag):
        return 0.55 + 0.45 * np.sin(TURN * (cycles * time / AMBIENCE_SECONDS + lag))

    cave = band(50, 260, AMBIENCE_SECONDS) * swell(2, 0)
    for index, semitones in enumerate((-24, -17, -12, -9, -2)):
        hertz = round(note(semitones) * AMBIENCE_SECONDS) / AMBIENCE_SECONDS
        cave += np.sin(TURN * hertz * time) * swell(1 + index % 2, index * 0.37) * 0.2 / (1 + index)
    for at, semitones in ((1.3, 19), (4.9, 24), (5.6, 15), (9.8, 22), (13.4, 17)):
        drip = echoed(tone(note(semitones - 7), note(semitones + 3), 0.08), 0.27) * 0.4
        cave += np.roll(np.pad(drip, (0, len(time) - len(drip))), int(at * RATE))
    return cave


def sounds():
    yield from effects()
    yield "ambience", 0.09, ambience()


def save(path, peak, samples):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(np.round(samples / np.abs(samples).max() * peak * 32767).astype(np.int16))
