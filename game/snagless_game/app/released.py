"""What is needed to read the settings and recordings of earlier releases."""

from typing import Any

# The fingerprints of the shipped levels since 0.2.0.
LAYOUTS = {
    "1-seams": "a11f7a28a054",
    "2-ice": "22fd04d0fa85",
    "3-digging": "71a4c81b7898",
    "4-spikes": "b898c0b57959",
    "5-darkness": "7810c554358d",
    "6-fire": "a5f684104753",
    "7-crates": "4596a8fad762",
    "8-finale": "a802354894da",
}
# Their fingerprints in 0.1.0, for those whose route 0.2.0 changed.
REDRAWN = {
    "1-seams": "35903474c6ad",
    "4-spikes": "f6b95cf2814a",
    "7-crates": "c8c24e99a14c",
    "8-finale": "4b755f451988",
}


def migrated(saved: dict[str, Any], campaign: str) -> dict[str, Any]:
    """Convert settings from format 1 to format 2. `campaign` is the shipped campaign's key.

    Format 1 kept best times by level name. Only 0.2.0 counted gems, so a level with a time and
    no count was last won in 0.1.0, and the time belongs to that version's layout.
    """
    saved = {**saved, "format": 2}
    times, gems = saved.get("best_ticks", {}), saved.get("gems", {})
    layouts = LAYOUTS | {name: layout for name, layout in REDRAWN.items() if name not in gems}
    saved["best_ticks"] = {layouts.get(name, name): ticks for name, ticks in times.items()}
    saved["gems"] = {f"{campaign}/{name}.txt": gems.get(name, 0) for name in times | gems}
    level, flag, taken = (saved.pop(f"last_{each}", []) for each in ("level", "flag", "gems"))
    if level:
        saved["places"] = {campaign: {"level": f"{level}.txt", "flag": flag, "gems": taken}}
    return saved
