from hypothesis import example, given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from plangate.draft.text import plan_text
from plangate.plan.validate import validate

TEXT = st.text(max_size=12) | st.text("aFn0e18.-_ #:'\"\\\n/[{&*!%\u2028é", max_size=8)


@given(TEXT.map(str.strip).filter(bool))
@example("08")
@example("No")
@example("null")
@example("1e3")
@example("a #b")
def test_any_text_reads_back_as_it_was_typed(text):
    plan = plan_text(text, {"head_cell": "C4 F#4 G4", "partner": "A", "why": text}, [text])
    read = validate(plan, "?")
    assert (read.faults, read.plan.cue_id, read.plan.leitmotif_references[0].why) == ((), text, text)
    assert YAML(typ="safe", pure=True).load(f"%YAML 1.1\n---\n{plan}")["cue_id"] == text
