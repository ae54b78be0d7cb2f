"""What a licence covered, and the declaration that would cover the rest."""

from plangate.licence import Verdict, names_of
from plangate.plan.cue import Cue
from plangate.plan.document import Keys, places_in, scalar
from plangate.wording import count, letters

_REFERENCES = "leitmotif_references"


def licence_remark(cue: Cue, other: Cue, size: int, verdict: Verdict) -> str:
    licence, notes = verdict.licence, verdict.licensed_notes
    if verdict.spent:
        return "Their licence covers another passage, and each declaration covers one."
    if licence.kind == "none":
        return _why_none(cue, other)
    past = f"{count(size - notes, 'note')} past the licence"
    if licence.kind == "direct":
        return f"The declaration covers {count(notes, 'note')}, so this is {past}."
    if licence.notes is None or notes < min(licence.notes, size):
        own = f"only {notes:,} of these notes are" if notes else "these notes are not"
        return f"Both quote {licence.ancestor}, but {own} its material, so this is {past}."
    return f"Both quote {licence.ancestor}, which covers {count(notes, 'note')}, so this is {past}."


def ways_out(cue: Cue, other: Cue, size: int, verdict: Verdict, source: str = "") -> tuple[str, str]:
    """The fix, and the block to paste where the plans have no declaration that could be mended."""
    if not verdict.spent and (_may_declare(cue) or _may_declare(other)):
        for holder, names in (
            (cue, {source} if source else names_of(other.plan)),
            (other, names_of(cue.plan)),
        ):
            if (keys := _declaration(holder, names)) is None:
                continue
            if verdict.licence.kind == "direct":
                return f"Change the tune, or raise `notes` to {size} at {holder.locate(*keys, 'notes')}.", ""
            if not verdict.licensed_notes:
                return f"Change the tune, or mend the declaration at {holder.locate(*keys)}.", ""
    how, paste = list_item(cue, _REFERENCES, _reference(source or other.id, size))
    return f"Change the tune or, if the return is meant, {how}", paste


def reference_block(partner: str, notes: int) -> str:
    return f"{_REFERENCES}:\n{_item(_reference(partner, notes))}"


def list_item(cue: Cue, key: str, lines: list[str]) -> tuple[str, str]:
    """How to add an item to one of a plan's lists, and the YAML, indented as the list already is."""
    if cue.text.lstrip().startswith("{"):
        return f"add these keys, in JSON, to {cue.path} and fill them in:", f"{key}:\n{_item(lines)}"
    if key not in cue.text or not places_in(cue.text).has((key,)):
        return f"paste this into {cue.path} and fill it in:", f"{key}:\n{_item(lines)}"
    places = places_in(cue.text)
    first = places.lines[places.at((key, 0)).value.line - 1]
    if not first.lstrip().startswith("- "):
        return f"make `{key}` in {cue.path} a list like this, and fill it in:", f"{key}:\n{_item(lines)}"
    return f"add this under `{key}` in {cue.path} and fill it in:", _item(lines, first[: first.index("-")])


def _item(lines: list[str], indent: str = "  ") -> str:
    return f"{indent}- " + f"\n{indent}  ".join(lines)


def _reference(partner: str, notes: int) -> list[str]:
    """`earned_at` is left empty: a block that passed as it was pasted would let any copy through."""
    return [
        f"partner: {scalar(partner)}",
        "earned_at:  # the story node that earns the return",
        f"notes: {notes}",
        "why:  # where the story calls for it",
    ]


def _may_declare(cue: Cue) -> bool:
    return bool(cue.plan.leitmotif_references or (cue.plan.hook and cue.plan.hook.parent_quotation))


def _declaration(cue: Cue, names: set[str]) -> Keys | None:
    """Where a cue gives one of these names, whether or not that licenses anything. The widest, of several."""
    given = [(reference.notes or 0, keys, reference.partner) for keys, reference in cue.references()]
    if quotation := cue.plan.hook and cue.plan.hook.parent_quotation:
        given.append((quotation.notes or 0, ("hook", "parent_quotation"), quotation.parent))
    found = [one for one in given if letters(one[2]) in map(letters, names)]
    return max(found, key=lambda one: one[0])[1] if found else None


def _why_none(cue: Cue, other: Cue) -> str:
    if _declaration(cue, names_of(other.plan)) or _declaration(other, names_of(cue.plan)):
        return "A declaration joins them, but it licenses nothing until its own fault is mended."
    for key in ("theme_id", "theme_family"):
        if (name := getattr(cue.plan, key)) and name == getattr(other.plan, key):
            return f"Both have the `{key}` {name}, which licenses no notes."
    return "Neither plan declares the other. Either may."
