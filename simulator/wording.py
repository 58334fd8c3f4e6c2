"""Numbers in words, for people to read."""


def duration(seconds: float) -> str:
    """Such as `300 ms` or `3 min 20 s`: to the millisecond, or to four figures below a second."""
    if 0 < seconds < 0.99995:
        return f"{float(f'{seconds * 1000:.4g}'):f}".rstrip("0").rstrip(".") + " ms"
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    hours, minutes = divmod(minutes, 60)
    parts = {"h": hours, "min": minutes, "s": milliseconds / 1000}
    return " ".join(f"{size:,g} {unit}" for unit, size in parts.items() if size) or "0 s"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
