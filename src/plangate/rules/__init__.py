"""The rules, one module each: evidence in, findings out. To add one, list its module here and write its page."""

from plangate.rules import (
    disguised_reprise,
    duplicate_cue,
    hook_absent,
    hook_inaudible,
    hook_never_returns,
    hook_only_pasted,
    invalid_plan,
    rendered_reprise,
    same_head_cell,
    stale_baseline,
    uncited_reference,
    uncleared_lyric,
    uncleared_melody,
    uncleared_sample,
    undeclared_reprise,
    unearned_reference,
    unknown_node,
    unknown_partner,
    unreadable_catalogue,
    unused_reference,
)
from plangate.rules.rule import Rule

RULES: dict[str, Rule] = {
    module.RULE.name: module.RULE
    for module in (
        invalid_plan,
        duplicate_cue,
        unearned_reference,
        unknown_partner,
        unknown_node,
        uncited_reference,
        unused_reference,
        undeclared_reprise,
        same_head_cell,
        disguised_reprise,
        hook_absent,
        hook_never_returns,
        hook_only_pasted,
        uncleared_melody,
        uncleared_lyric,
        uncleared_sample,
        unreadable_catalogue,
        rendered_reprise,
        hook_inaudible,
        stale_baseline,
    )
}
