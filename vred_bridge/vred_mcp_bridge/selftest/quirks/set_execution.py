"""What executing a variant set does."""

from ...variant_model import ISOLATING, RELATIVE
from ...variants import VARIANT_API
from ...vred import kernel, vrVariantSets
from ..outcome import NotRun
from ..probes import SCRIPT, runs_script, service_set
from ..scratch import Scratch
from . import probe


@probe("variant-state-missing", "Does vrVariantStates lack a name that the bridge looks for?")
def variant_state_missing(_: Scratch) -> bool:
    if VARIANT_API == "v1":
        raise NotRun("this VRED has no vrVariantService")
    states = getattr(kernel, "vrVariantStates", None)
    return not all(hasattr(states, name) for name in (*RELATIVE, *ISOLATING))


@probe("referenced-scripts-always-run", "Does a referenced set's script run despite the no-scripts flag?")
def referenced_scripts_always_run(scratch: Scratch) -> bool:
    switch = scratch.switch()
    outer, inner = service_set(scratch, "outer", switch), service_set(scratch, "inner", switch)
    inner.node.setScript(SCRIPT)
    outer.node.addReference(inner.node)
    return runs_script(outer, scripts=False)


@probe("add-script-appends", "Does addScript add to a set's script, and not replace it?")
def add_script_appends(scratch: Scratch) -> bool:
    name = scratch.created("variant_set", scratch.choosing_set("set", scratch.switch())).getName()
    for script in ("# first", "# second"):
        vrVariantSets.getVariantSet(name).addScript(script)
    return "# first" in vrVariantSets.getVariantSet(name).getScript()
